op: Asin
doc: The angle in `[-pi / 2, pi / 2]` with the given sine. NaN outside `[-1, 1]`.
extends: _unary_function.yaml
compute: output = arcsin(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, 0.5, 2]}
    outputs:
      output: [-1.570796, 0, 0.5235988, nan]
