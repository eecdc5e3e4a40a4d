op: Cosh
doc: The hyperbolic cosine.
extends: _unary_function.yaml
compute: output = cosh(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, 2]}
    outputs:
      output: [1.543081, 1, 3.762196]
