op: Gated
doc: Temporaries shared by outputs of different shapes, and a sum into a smaller one.
dtypes: {T: [float32, float64]}
inputs:
  x: {dtype: T}
  gate: {dtype: T}
outputs:
  y:
    dtype: T
    shape: broadcast(x.shape, gate.shape)
  opened: {dtype: T, shape: gate.shape, optional: true}
  dgate: {dtype: T, shape: gate.shape}
compute: |
  s = sigmoid(gate)
  y = x * s
  if opened is not None:
      opened = s
  dgate += x * s * (1 - s)
