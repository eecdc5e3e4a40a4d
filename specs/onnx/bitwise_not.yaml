op: BitwiseNot
doc: Flips every bit.
extends: _unary.yaml
dtypes:
  T: integer
compute: Y = ~X
examples:
  - inputs:
      X: {dtype: uint8, data: [0, 5, 255]}
    outputs:
      Y: [255, 250, 0]
