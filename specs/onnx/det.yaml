op: Det
doc: The determinant of each square matrix, by Gaussian elimination with partial pivoting in float64.
dtypes:
  T: float
inputs:
  X:
    doc: The matrices, in the last two dimensions.
    dtype: T
    shape: (*batch, n, n)
outputs:
  Y:
    doc: The determinants.
    dtype: T
    shape: batch
compute: |
  for b in ndindex(batch):
      a = zeros((n, n), float64)
      for i in range(n):
          for j in range(n):
              a[i, j] = X[*b, i, j]
      product = cast(1, float64)
      for k in range(n):
          p = k + argmax(abs(a[i, k]) for i in range(k, n))
          for j in range(k, n):
              a[k, j], a[p, j] = a[p, j], a[k, j]
          product *= a[k, k] if p == k else -a[k, k]
          if a[k, k] == 0:
              break
          for i in range(k + 1, n):
              factor = a[i, k] / a[k, k]
              for j in range(k + 1, n):
                  a[i, j] -= factor * a[k, j]
      Y[*b] = product
examples:
  - inputs:
      X: {dtype: float32, data: [[[1, 2], [4, 2]], [[1, 2], [2, 4]]]}
    outputs:
      Y: [-6, 0]
