op: Floor
doc: Rounds down to a whole number.
extends: _unary.yaml
compute: Y = floor(X)
examples:
  - inputs:
      X: {dtype: float32, data: [-1.5, 1.25, 2]}
    outputs:
      Y: [-2, 1, 2]
