op: ConstantOfShape
doc: A tensor of the given shape, with one value throughout.
dtypes:
  T: [float32, float, integer, bool]
inputs:
  input:
    doc: The dimensions.
    dtype: int64
    shape: (_,)
    value_dependent: true
  value:
    doc: A tensor of one element, which ONNX passes as an attr. If absent, a float32 zero.
    dtype: T
    optional: true
checks:
  - value is None or prod(value.shape) == 1
outputs:
  output:
    doc: The filled tensor.
    dtype: T
    shape: tuple(input)
compute: |
  if value is not None:
      output = reshape(value, ())
examples:
  - inputs:
      input: {dtype: int64, data: [2, 3]}
      value: {dtype: int32, data: [7]}
    outputs:
      output: [[7, 7, 7], [7, 7, 7]]
  - inputs:
      input: {dtype: int64, data: [2]}
    outputs:
      output: {dtype: float32, data: [0, 0]}
