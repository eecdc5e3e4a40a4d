op: Clamp
doc: Optional inputs named as functions are.
dtypes: {T: [int8, float32]}
inputs:
  x: {dtype: T}
  min: {dtype: T, shape: [], optional: true}
  max: {dtype: T, shape: [], optional: true}
outputs:
  y: {dtype: T, shape: x.shape}
compute: |
  low = x if min is None else maximum(x, min)
  if max is not None:
      low = minimum(low, max)
  y = low
