op: Log1p
doc: Computes `log(1 + input)`, without losing accuracy near 0.
extends: _unary_function.yaml
compute: output = log1p(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 1e-10, 1]}
    outputs:
      output: [-inf, 1e-10, 0.6931472]
