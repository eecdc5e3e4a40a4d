op: SwiGLUGrad
doc: Both gradients of SwiGLU in one pass. It computes the sigmoid again, so nothing need be saved.
extends: _swiglu.yaml
inputs:
  dy:
    doc: The gradient of SwiGLU's result.
    dtype: T
    shape: (*dims,)
outputs:
  dgate:
    doc: The gradient of `gate`.
    dtype: T
    shape: dims
  dvalue:
    doc: The gradient of `value`.
    dtype: T
    shape: dims
compute: |
  opened = sigmoid(gate)
  dgate = dy * value * opened * (1 + gate * (1 - opened))
  dvalue = dy * gate * opened
examples:
  - inputs:
      gate: {dtype: float32, data: [-1, 0, 2]}
      value: {dtype: float32, data: [1, 2, 3]}
      dy: {dtype: float32, data: [1, 3, 2]}
    outputs:
      dgate: [0.072329, 3, 6.54471]
      dvalue: [-0.268941, 0, 3.523188]
