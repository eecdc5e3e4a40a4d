op: QuantizeLinear
doc: "`x / y_scale` rounded half to even, plus `y_zero_point`, saturated to a small integer type."
extends: [_linear_quantization.yaml, _quantize.yaml]
dtypes:
  - {T: [float32, float16, bfloat16], S: T, Q: [uint8, int8]}
  - {T: float32, S: T, Q: [uint16, int16]}
  - {T: int32, S: float32, Q: [uint8, int8]}
  - T: [float32, float16, bfloat16, int32]
    S: [float32, float16, bfloat16, int32]
    Q: [uint8, int8, uint16, int16]
    infer_only: true
attrs:
  output_dtype:
    doc: The dtype of `y`. If absent, that of `y_zero_point`, or else uint8.
    type: dtype
    binds: Q
    default: null
inputs:
  x:
    doc: The values to quantise.
    dtype: T
    shape: (*dims,)
  y_scale:
    doc: The size of one step. The quotient is rounded to its dtype.
    dtype: S
    shape: (*scales,)
  y_zero_point:
    doc: The integer that stands for 0, for each scale. 0 if absent.
    dtype: Q
    optional: true
let:
  zero_points: scales if y_zero_point is None else y_zero_point.shape
outputs:
  y:
    doc: The integers.
    dtype: Q
    shape: dims
functions: |
  def parameters(j):
      zero = 0 if y_zero_point is None else reshape(y_zero_point, (prod(scales),))[j]
      return reshape(y_scale, (prod(scales),))[j], zero

  def convert(value, scale, zero):
      return quantize(cast(value / scale, S), zero, Q)
examples:
  - inputs:
      x: {dtype: float32, data: [0, 3, 5, -1000, 1000]}
      y_scale: {dtype: float32, data: 2}
      y_zero_point: {dtype: uint8, data: 128}
    outputs:
      y: [128, 130, 130, 0, 255]
  - doc: One scale for each block of two.
    inputs:
      x: {dtype: float32, data: [[2, 4, 30]]}
      y_scale: {dtype: float32, data: [[2, 10]]}
    attrs: {block_size: 2}
    outputs:
      y: [[1, 2, 3]]
