op: Swish
doc: Computes `X * sigmoid(alpha * X)`. With the default `alpha` it is also known as SiLU.
extends: _unary.yaml
attrs:
  alpha:
    doc: Scales the argument of the sigmoid.
    type: float
    default: 1.0
compute: Y = X * sigmoid(alpha * X)
examples:
  - inputs:
      X: {dtype: float32, data: [-1, 0, 2]}
    outputs:
      Y: [-0.2689414, 0, 1.761594]
