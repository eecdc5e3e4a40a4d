op: NormGrad
doc: Column sums in an imperfect nest, beside row sums and a map.
dtypes: {T: [float16, float32]}
inputs:
  x: {dtype: T, shape: [rows, n]}
  dy: {dtype: T, shape: [rows, n]}
  scale: {dtype: T, shape: [n]}
outputs:
  dx: {dtype: T, shape: [rows, n]}
  dscale: {dtype: T, shape: [n]}
  dbias: {dtype: T, shape: [n]}
compute: |
  for r in range(rows):
      mean = sum(dy[r, j] * scale[j] for j in range(n)) / n
      for j in range(n):
          dx[r, j] = dy[r, j] * scale[j] - mean
          dscale[j] += dy[r, j] * x[r, j]
          dbias[j] += dy[r, j]
