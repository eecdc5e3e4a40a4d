op: SwiGLU
doc: Multiplies `value` by the SiLU of `gate`, as a transformer's feed-forward block does.
extends: _swiglu.yaml
outputs:
  y:
    doc: The gated values.
    dtype: T
    shape: dims
compute: y = gate * sigmoid(gate) * value
grad:
  gate, value: SwiGLUGrad(gate, value, grad_y)
examples:
  - inputs:
      gate: {dtype: float32, data: [-1, 0, 2]}
      value: {dtype: float32, data: [1, 2, 3]}
    outputs:
      y: [-0.268941, 0, 5.284782]
