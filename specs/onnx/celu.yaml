op: Celu
doc: An Elu with a continuous slope, which is `alpha * (exp(X / alpha) - 1)` below 0 and `X` elsewhere.
extends: _unary.yaml
attrs:
  alpha:
    doc: The scale of the curved part. It must not be 0.
    type: float
    default: 1.0
checks:
  - alpha != 0
compute: Y = where(X < 0, alpha * expm1(X / alpha), X)
examples:
  - inputs:
      X: {dtype: float32, data: [-inf, -1, 3]}
    attrs: {alpha: 2}
    outputs:
      Y: [-2, -0.7869387, 3]
