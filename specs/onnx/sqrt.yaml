op: Sqrt
doc: The square root. NaN below 0.
extends: _unary.yaml
compute: Y = sqrt(X)
examples:
  - inputs:
      X: {dtype: float32, data: [-1, 0, 2, 9]}
    outputs:
      Y: [nan, 0, 1.414214, 3]
