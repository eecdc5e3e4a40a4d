op: Best
doc: Reductions of a whole vector, each needed by the next launch.
inputs:
  x: {dtype: float32, shape: [n]}
checks:
  - n > 0
outputs:
  at: {dtype: int64, shape: []}
  y: {dtype: float32, shape: [n]}
compute: |
  at = argmax(x[k] for k in range(n))
  y = x - min(x[k] for k in range(n))
