op: Acos
doc: The angle in `[0, pi]` with the given cosine. NaN outside `[-1, 1]`.
extends: _unary_function.yaml
compute: output = arccos(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, 0.5, 2]}
    outputs:
      output: [3.141593, 1.570796, 1.047198, nan]
