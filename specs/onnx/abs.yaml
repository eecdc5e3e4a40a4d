op: Abs
doc: The absolute value. The most negative integer has none, and stays as it is.
extends: _unary.yaml
dtypes:
  T: [integer, float]
compute: Y = abs(X)
examples:
  - inputs:
      X: {dtype: float32, data: [-1.5, 0, 2]}
    outputs:
      Y: [1.5, 0, 2]
