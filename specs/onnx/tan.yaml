op: Tan
doc: The tangent of an angle in radians.
extends: _unary_function.yaml
compute: output = tan(input)
examples:
  - inputs:
      input: {dtype: float32, data: [0, 1, 2]}
    outputs:
      output: [0, 1.557408, -2.18504]
