op: PadAll
doc: Tuple arithmetic on indices, and an enum.
attrs:
  before: {type: ints}
  mode: {type: enum, values: [constant, edge, wrap], default: constant}
  value: {type: float, default: 0}
inputs:
  x:
    dtype: float32
    shape: (*size,)
checks:
  - len(before) == len(size) and all(before >= 0) and all(size > 0)
outputs:
  y: {dtype: float32, shape: size + before + 1}
compute: |
  for i in ndindex(y.shape):
      j = i - before
      if all(j >= 0) and all(j < size):
          y[i] = x[j]
      elif mode == "edge":
          y[i] = x[tuple(min(max(p, 0), n - 1) for p, n in zip(j, size))]
      elif mode != "constant":
          y[*i] = x[*(j % size)]
      else:
          y[*i] = value
