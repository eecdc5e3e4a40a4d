op: Skewed
doc: A subscript that only the device checks, though no data decides it.
attrs:
  shift: {type: int, default: 0}
inputs:
  x: {dtype: float32, shape: [m, n]}
outputs:
  y: {dtype: float32, shape: [m, n]}
compute: |
  for r in range(m):
      for k in range(n):
          y[r, k] = x[r, r * k % m + shift if n >= m + 10 else k]
