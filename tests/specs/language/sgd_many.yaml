op: SgdMany
doc: Variadic inputs side by side, one of them mutable.
attrs:
  lr: {type: float, default: 0.5}
inputs:
  params: {dtype: float32, variadic: true, mutable: true}
  grads: {dtype: float32, variadic: true}
checks:
  - len(params) == len(grads)
  - all(p.shape == g.shape for p, g in zip(params, grads))
compute: |
  for p, g in zip(params, grads):
      p -= lr * g
