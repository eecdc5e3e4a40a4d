op: Elu
doc: The exponential linear unit, which is `alpha * (exp(X) - 1)` below 0 and `X` elsewhere.
extends: _unary.yaml
attrs:
  alpha:
    doc: The result tends to `-alpha` as `X` falls.
    type: float
    default: 1.0
compute: Y = where(X < 0, alpha * expm1(X), X)
examples:
  - inputs:
      X: {dtype: float32, data: [-inf, -1, 3]}
    attrs: {alpha: 2}
    outputs:
      Y: [-2, -1.264241, 3]
