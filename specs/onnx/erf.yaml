op: Erf
doc: The Gauss error function.
extends: _unary_function.yaml
compute: output = erf(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, 0.5, inf]}
    outputs:
      output: [-0.8427008, 0, 0.5204999, 1]
