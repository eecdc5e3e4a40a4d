op: Add
doc: Adds `x` and `y`.
dtypes:
  T: [uint8, int32, int64, bfloat16, float32, float64]
inputs:
  x: {dtype: T}
  y: {dtype: T}
outputs:
  out:
    dtype: T
    shape: broadcast(x.shape, y.shape)
compute: out = x + y
