op: GeGLU
doc: Multiplies `B` by the Gelu of `A`.
extends: _gated.yaml
attrs:
  approximate:
    doc: With `tanh`, a curve fitted with tanh stands in for the normal distribution.
    type: enum
    values: [none, tanh]
    default: none
compute: |
  if approximate == "tanh":
      # (1 + tanh(u)) / 2 is sigmoid(2 * u), which does not cancel for negative u.
      Y = A * sigmoid(sqrt(8 / pi) * (A + 0.044715 * A ** 3)) * B
  else:
      Y = 0.5 * A * (1 + erf(A * sqrt(0.5))) * B
examples:
  - inputs:
      A: {dtype: float32, data: [-1, 0, 2]}
      B: {dtype: float32, data: [10, 20, 30]}
    outputs:
      Y: [-1.586553, 0, 58.63499]
