op: Tanh
doc: The hyperbolic tangent.
extends: _unary_function.yaml
compute: output = tanh(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, 100]}
    outputs:
      output: [-0.7615942, 0, 1]
