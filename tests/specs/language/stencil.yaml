op: Stencil
doc: Guarded neighbours, a triangle and a strided loop.
attrs:
  reach: {type: int, default: 1}
inputs:
  x: {dtype: int32, shape: [m, n]}
checks:
  - -4 < reach < 4
outputs:
  blurred: {dtype: int32, shape: [m, n]}
  upper: {dtype: int32, shape: [m, n]}
  spread: {dtype: int32, shape: [m, n + 2]}
compute: |
  for i in range(m):
      for j in range(n):
          blurred[i, j] = sum(x[i, j + d] for d in range(-reach, reach + 1) if 0 <= j + d < n)
      for j in range(max(i + reach, 0), n, 2):
          upper[i, j] = x[i, j]
      for j in range(n):
          for d in range(3):
              spread[i, j + d] += x[i, j]
