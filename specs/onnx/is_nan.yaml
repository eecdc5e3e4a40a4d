op: IsNaN
doc: Whether each element is NaN.
extends: _unary.yaml
outputs:
  Y:
    dtype: bool
compute: Y = isnan(X)
examples:
  - inputs:
      X: {dtype: float32, data: [1, inf, nan]}
    outputs:
      Y: [false, false, true]
