op: DequantizeLinear
doc: "`(x - x_zero_point) * x_scale`, the numbers that quantised integers stand for."
extends: _linear_quantization.yaml
dtypes:
  - {Q: [uint8, int8], S: [float32, float16, bfloat16], T: S}
  - {Q: [uint16, int16, int32], S: float32, T: S}
  - {Q: [uint8, int8], S: float32, T: float16}
  - {Q: [uint16, int16, int32], S: [float16, bfloat16], T: S, infer_only: true}
  - Q: [uint8, int8, uint16, int16, int32]
    S: [float32, float16, bfloat16]
    T: [float32, float16, bfloat16]
    infer_only: true
attrs:
  output_dtype:
    doc: The dtype of `y`. If absent, that of `x_scale`.
    type: dtype
    binds: T
    default: null
inputs:
  x:
    doc: The integers.
    dtype: Q
    shape: (*dims,)
  x_scale:
    doc: The size of one step.
    dtype: S
    shape: (*scales,)
  x_zero_point:
    doc: The integer that stands for 0, for each scale. 0 if absent.
    dtype: Q
    optional: true
let:
  zero_points: scales if x_zero_point is None else x_zero_point.shape
outputs:
  y:
    doc: The numbers.
    dtype: T
    shape: dims
functions: |
  def parameters(j):
      zero = 0 if x_zero_point is None else reshape(x_zero_point, (prod(scales),))[j]
      return reshape(x_scale, (prod(scales),))[j], zero

  def convert(value, scale, zero):
      return (cast(value, int32) - zero) * scale
examples:
  - doc: One scale for each column.
    inputs:
      x: {dtype: uint8, data: [[0, 3], [255, 1]]}
      x_scale: {dtype: float32, data: [2, 0.5]}
      x_zero_point: {dtype: uint8, data: [128, 0]}
    outputs:
      y: [[-256, 1.5], [254, 0.5]]
