op: Minimum
doc: The smaller of `x1` and `x2`, element by element.
extends: maximum.yaml
outputs:
  y:
    doc: The smaller values, or NaN where either is NaN.
compute: y = minimum(x1, x2)
grad:
  x1, x2: MinimumGrad(x1, x2, grad_y)
examples:
  - inputs:
      x1: {dtype: float32, data: [[1, 5, nan], [4, -2, 0]]}
      x2: {dtype: float32, data: [3, 3, -1]}
    outputs:
      y: [[1, 3, nan], [3, -2, -1]]
