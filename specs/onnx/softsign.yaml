op: Softsign
doc: Computes `input / (1 + abs(input))`, which runs from -1 to 1.
extends: _unary_function.yaml
compute: output = where(isinf(input), sign(input), input / (1 + abs(input)))
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, 3, inf]}
    outputs:
      output: [-0.5, 0, 0.75, 1]
