op: HardSigmoid
doc: The line `alpha * X + beta`, clipped to `[0, 1]`.
extends: _unary.yaml
attrs:
  alpha:
    doc: The slope.
    type: float
    default: 0.2
  beta:
    doc: The value at 0.
    type: float
    default: 0.5
compute: Y = clip(alpha * X + beta, 0, 1)
examples:
  - inputs:
      X: {dtype: float32, data: [-3, 0, 1, 3]}
    outputs:
      Y: [0, 0.5, 0.7, 1]
