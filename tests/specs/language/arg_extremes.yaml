op: ArgExtremes
doc: The first tie, or the first NaN.
dtypes: {T: [uint8, float32]}
attrs:
  axis: {type: int, default: -1}
inputs:
  x:
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
let:
  kept: (*outer, *inner)
outputs:
  first_max: {dtype: int64, shape: kept}
  last_min: {dtype: int32, shape: kept}
compute: |
  for o in ndindex(outer):
      for i in ndindex(inner):
          first_max[*o, *i] = argmax(x[*o, k, *i] for k in range(n))
          last_min[*o, *i] = n - 1 - argmin([x[*o, k, *i] for k in range(n - 1, -1, -1)])
