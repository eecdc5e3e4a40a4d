op: Gelu
doc: Weights each element by the probability that a standard normal variable lies below it. Far below 0, the exact form is accurate to the precision of `X`, not to that of the tiny result.
extends: _unary.yaml
attrs:
  approximate:
    doc: With `tanh`, a curve fitted with tanh stands in for the normal distribution.
    type: enum
    values: [none, tanh]
    default: none
compute: |
  if approximate == "tanh":
      # (1 + tanh(u)) / 2 is sigmoid(2 * u), which does not cancel for negative u.
      Y = X * sigmoid(sqrt(8 / pi) * (X + 0.044715 * X ** 3))
  else:
      Y = 0.5 * X * (1 + erf(X * sqrt(0.5)))
examples:
  - inputs:
      X: {dtype: float32, data: [-1, 0, 2]}
    outputs:
      Y: [-0.1586553, 0, 1.9545]
  - inputs:
      X: {dtype: float32, data: [-1, 0, 2]}
    attrs: {approximate: tanh}
    outputs:
      Y: [-0.158808, 0, 1.954598]
