op: Neg
doc: Flips the sign. The most negative integer stays as it is.
extends: _unary.yaml
dtypes:
  T: [signed, float]
compute: Y = -X
examples:
  - inputs:
      X: {dtype: float32, data: [-1.5, 2]}
    outputs:
      Y: [1.5, -2]
