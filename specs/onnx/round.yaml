op: Round
doc: Rounds to the nearest whole number, and a half to the even one.
extends: _unary.yaml
compute: Y = rint(X)
examples:
  - inputs:
      X: {dtype: float32, data: [-1.5, 0.5, 1.5, 2.5, 2.75]}
    outputs:
      Y: [-2, 0, 2, 2, 3]
