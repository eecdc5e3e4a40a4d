op: Ceil
doc: Rounds up to a whole number.
extends: _unary.yaml
compute: Y = ceil(X)
examples:
  - inputs:
      X: {dtype: float32, data: [-1.5, 1.25, 2]}
    outputs:
      Y: [-1, 2, 2]
