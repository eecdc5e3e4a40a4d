op: Selu
doc: An Elu scaled by `gamma`. The defaults keep a mean of 0 and a variance of 1.
extends: _unary.yaml
attrs:
  alpha:
    doc: Scales the part below 0.
    type: float
    default: 1.6732631921768188
  gamma:
    doc: Scales the whole result.
    type: float
    default: 1.0507010221481323
compute: Y = gamma * where(X < 0, alpha * expm1(X), X)
examples:
  - inputs:
      X: {dtype: float32, data: [-1, 0, 2]}
    outputs:
      Y: [-1.111331, 0, 2.101402]
