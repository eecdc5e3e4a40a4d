op: Expm1
doc: Computes `exp(input) - 1`, without losing accuracy near 0.
extends: _unary_function.yaml
compute: output = expm1(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-inf, 1e-10, 1]}
    outputs:
      output: [-1, 1e-10, 1.718282]
