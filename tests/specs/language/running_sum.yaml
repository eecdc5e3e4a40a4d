op: RunningSum
doc: A scan along any axis, in either direction.
dtypes: {T: [int32, float16, float32]}
attrs:
  axis: {type: int, default: 0}
  exclusive: {type: bool, default: false}
  reverse: {type: bool, default: false}
inputs:
  x:
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
outputs:
  y: {dtype: T, shape: x.shape}
compute: |
  for o in ndindex(outer):
      for i in ndindex(inner):
          total = 0
          for step in range(n):
              k = n - 1 - step if reverse else step
              y[*o, k, *i] = total if exclusive else total + x[*o, k, *i]
              total += x[*o, k, *i]
