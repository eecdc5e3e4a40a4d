op: LeakyRelu
doc: Scales negative elements by `alpha`.
extends: _unary.yaml
attrs:
  alpha:
    doc: The slope below 0.
    type: float
    default: 0.01
compute: Y = where(X < 0, alpha * X, X)
examples:
  - inputs:
      X: {dtype: float32, data: [-2, 0, 3]}
    attrs: {alpha: 0.25}
    outputs:
      Y: [-0.5, 0, 3]
