op: Acosh
doc: The inverse hyperbolic cosine. NaN below 1.
extends: _unary_function.yaml
compute: output = arccosh(input)
examples:
  - inputs:
      input: {dtype: float32, data: [0, 1, 2, 1e30]}
    outputs:
      output: [nan, 0, 1.316958, 69.7707]
