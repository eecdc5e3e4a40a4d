op: BandedProduct
doc: The right factor reaches past its tensor, but only in terms that are left out.
dtypes:
  T: [int64, float32]
inputs:
  a: {dtype: T, shape: [n, m]}
  b: {dtype: T, shape: [m, p]}
outputs:
  y: {dtype: T, shape: [n, p]}
checks:
  - n < m
compute: |
  for i in range(n):
      for j in range(p):
          y[i, j] = sum(a[i, k] * b[k + 1, j] for k in range(m) if k <= i)
examples:
  - inputs:
      a: {dtype: int64, data: [[1, 9, 9], [2, 3, 9]]}
      b: {dtype: int64, data: [[9, 9], [1, 2], [10, 20]]}
    outputs: {y: [[1, 2], [32, 64]]}
