op: Convert
doc: A dtype attr, and the casts between kinds.
dtypes: {T: [bool, int64, float32]}
attrs:
  to: {type: dtype, values: [bool, uint8, int32, float16], default: int32}
inputs:
  x: {dtype: T}
outputs:
  y: {dtype: to, shape: x.shape}
  back: {dtype: float64, shape: x.shape}
compute: |
  y = x
  back = cast(x, to)
