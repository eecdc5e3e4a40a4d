op: Cos
doc: The cosine of an angle in radians.
extends: _unary_function.yaml
compute: output = cos(input)
examples:
  - inputs:
      input: {dtype: float32, data: [0, 1, 3]}
    outputs:
      output: [1, 0.5403023, -0.9899925]
