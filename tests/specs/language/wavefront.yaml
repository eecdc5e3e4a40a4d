op: Wavefront
doc: Loops that look parallel, but read what an earlier iteration wrote.
inputs:
  x: {dtype: int32, shape: [m, n]}
outputs:
  down: {dtype: int32, shape: [m, n]}
  skew: {dtype: int32, shape: [m, n]}
  mirror: {dtype: int32, shape: [m, n]}
compute: |
  down = x
  for i in range(1, m):
      for j in range(n):
          down[i, j] += down[i - 1, j]
  skew = x
  for i in range(1, m):
      for j in range(n - 1):
          skew[i, j] = skew[i - 1, j + 1] + x[i, j]
  mirror = x
  for i in range(m):
      for j in range(n):
          mirror[i, j] = mirror[m - 1 - i, n - 1 - j] + 1
