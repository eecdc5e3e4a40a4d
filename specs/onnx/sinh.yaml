op: Sinh
doc: The hyperbolic sine.
extends: _unary_function.yaml
compute: output = sinh(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, 2]}
    outputs:
      output: [-1.175201, 0, 3.62686]
