op: Exp
doc: The natural exponential.
extends: _unary_function.yaml
compute: output = exp(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-inf, 0, 1]}
    outputs:
      output: [0, 1, 2.718282]
