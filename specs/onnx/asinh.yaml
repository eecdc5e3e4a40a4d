op: Asinh
doc: The inverse hyperbolic sine.
extends: _unary_function.yaml
compute: output = arcsinh(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, 1e30]}
    outputs:
      output: [-0.8813736, 0, 69.7707]
