op: Reciprocal
doc: One divided by each element.
extends: _unary.yaml
compute: Y = 1 / X
examples:
  - inputs:
      X: {dtype: float32, data: [-4, 0, 0.5]}
    outputs:
      Y: [-0.25, inf, 2]
