op: AdamStep
doc: One step of the Adam optimiser, in place and in one pass.
dtypes:
  T: [float32, float64]
attrs:
  lr: {type: float, default: 1e-3, doc: The learning rate.}
  beta1: {type: float, default: 0.9, doc: The share of `m` that a step keeps.}
  beta2: {type: float, default: 0.999, doc: The share of `v` that a step keeps.}
  epsilon: {type: float, default: 1e-8, doc: Added to the divisor.}
  step: {type: int, default: 1, doc: "The number of this step, counting from 1."}
inputs:
  param:
    doc: The parameters.
    dtype: T
    shape: (*dims,)
    mutable: true
  m:
    doc: The running mean of the gradient. It starts at zero.
    dtype: T
    shape: (*dims,)
    mutable: true
  v:
    doc: The running mean of the gradient's square. It starts at zero.
    dtype: T
    shape: (*dims,)
    mutable: true
  grad:
    doc: The gradient of the parameters.
    dtype: T
    shape: (*dims,)
checks:
  - that: step >= 1
    message: step counts from 1
  - that: 0 <= beta1 < 1 and 0 <= beta2 < 1
    message: beta1 and beta2 must lie in [0, 1)
compute: |
  # The means start at zero, and these two factors take that bias out.
  rate = cast(lr / (1 - beta1 ** step), T)
  unbias = cast(1 / sqrt(1 - beta2 ** step), T)
  m = beta1 * m + (1 - beta1) * grad
  v = beta2 * v + (1 - beta2) * grad * grad
  param = param - rate * m / (sqrt(v) * unbias + epsilon)
examples:
  - doc: The first step moves each parameter by `lr`, against its gradient.
    inputs:
      param: {dtype: float32, data: [1, 2]}
      m: {dtype: float32, data: [0, 0]}
      v: {dtype: float32, data: [0, 0]}
      grad: {dtype: float32, data: [4, -2]}
    attrs: {lr: 0.125}
    outputs:
      param: [0.875, 2.125]
      m: [0.4, -0.2]
      v: [0.016, 0.004]
  - doc: There is no step 0.
    inputs: {param: [1.0], m: [0.0], v: [0.0], grad: [1.0]}
    attrs: {step: 0}
    error: ValueError
