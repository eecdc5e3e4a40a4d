op: Atanh
doc: The inverse hyperbolic tangent. NaN outside `[-1, 1]`.
extends: _unary_function.yaml
compute: output = arctanh(input)
examples:
  - inputs:
      input: {dtype: float32, data: [-1, 0, 0.5, 2]}
    outputs:
      output: [-inf, 0, 0.5493061, nan]
