op: Relu
doc: Replaces negative elements with 0.
extends: _unary.yaml
dtypes:
  T: [signed, float]
compute: Y = maximum(X, 0)
examples:
  - inputs:
      X: {dtype: float32, data: [-2, 0, 3, nan]}
    outputs:
      Y: [0, 0, 3, nan]
