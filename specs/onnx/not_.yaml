op: Not
doc: Logical negation.
extends: _unary.yaml
dtypes:
  T: bool
compute: Y = ~X
examples:
  - inputs:
      X: {dtype: bool, data: [true, false]}
    outputs:
      Y: [false, true]
