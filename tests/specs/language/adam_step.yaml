op: AdamStep
doc: Mutable inputs, each read after it is written, and no outputs.
dtypes: {T: [float16, float32]}
attrs:
  beta1: {type: float, default: 0.9}
  beta2: {type: float, default: 0.999}
  nesterov: {type: bool, default: false}
inputs:
  var: {dtype: T, mutable: true}
  m: {dtype: T, shape: var.shape, mutable: true}
  v: {dtype: T, shape: var.shape, mutable: true}
  g: {dtype: T, shape: var.shape}
  lr: {dtype: T, shape: []}
compute: |
  m = beta1 * m + (1 - beta1) * g
  v += (g * g - v) * (1 - beta2)
  step = m * beta1 + (1 - beta1) * g if nesterov else m
  var -= lr * step / (sqrt(abs(v)) + 1e-3)
