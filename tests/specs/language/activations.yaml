op: Activations
doc: Functions over whole tensors, chosen by an enum whose words YAML 1.1 would misread.
dtypes: {T: [float16, float64]}
attrs:
  kind: {type: enum, values: [on, no, gelu, elu], default: gelu}
  alpha: {type: float, default: 1e-1}
inputs:
  x: {dtype: T}
outputs:
  y: {dtype: T, shape: x.shape}
compute: |
  def softplus(v):
      return maximum(v, 0) + log1p(exp(-abs(v)))

  if kind in ("on", "no"):
      y = softplus(x) if kind == "on" else softplus(-x)
  elif kind == "gelu":
      y = 0.5 * x * (1 + erf(x / sqrt(2)))
  else:
      y = where(x > 0, x, alpha * expm1(x))
