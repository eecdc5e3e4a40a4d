op: HardSwish
doc: A piecewise Swish, which is 0 below -3, `X` above 3, and a parabola between.
extends: _unary.yaml
compute: Y = maximum(X, -3) * clip((X + 3) / 6, 0, 1)
examples:
  - inputs:
      X: {dtype: float32, data: [-inf, -1.5, 1.5, 4]}
    outputs:
      Y: [0, -0.375, 1.125, 4]
