op: Log
doc: The natural logarithm. NaN below 0.
extends: _unary_function.yaml
compute: output = log(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, 1, 10]}
    outputs:
      output: [nan, -inf, 0, 2.302585]
