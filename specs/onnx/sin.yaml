op: Sin
doc: The sine of an angle in radians.
extends: _unary_function.yaml
compute: output = sin(input)
examples:
  - inputs:
      input: {dtype: float32, data: [0, 1, -2]}
    outputs:
      output: [0, 0.841471, -0.9092974]
