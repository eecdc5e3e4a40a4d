op: SwiGLU
doc: Multiplies `B` by the Swish of `A`.
extends: _gated.yaml
attrs:
  alpha:
    doc: Scales the argument of the sigmoid.
    type: float
    default: 1.0
compute: Y = A * sigmoid(alpha * A) * B
examples:
  - inputs:
      A: {dtype: float32, data: [-1, 0, 2]}
      B: {dtype: float32, data: [10, 20, 30]}
    outputs:
      Y: [-2.689414, 0, 52.84782]
  - doc: The inputs do not broadcast.
    inputs:
      A: {dtype: float32, data: [1, 2]}
      B: {dtype: float32, data: [1]}
    error: ValueError
