op: Atan
doc: The angle in `[-pi / 2, pi / 2]` with the given tangent.
extends: _unary_function.yaml
compute: output = arctan(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, inf]}
    outputs:
      output: [-0.7853982, 0, 1.570796]
