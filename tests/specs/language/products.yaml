op: Products
doc: One matrix product, in four loop orders.
dtypes: {T: [int32, float32]}
inputs:
  a: {dtype: T, shape: [m, k]}
  b: {dtype: T, shape: [k, n]}
outputs:
  dots: {dtype: T, shape: [m, n]}
  rows: {dtype: T, shape: [m, n]}
  outers: {dtype: T, shape: [m, n]}
  turned: {dtype: T, shape: [n, m]}
compute: |
  for i in range(m):
      for j in range(n):
          dots[i, j] = sum(a[i, p] * b[p, j] for p in range(k))
  for i in range(m):
      for p in range(k):
          for j in range(n):
              rows[i, j] += a[i, p] * b[p, j]
  for p in range(k):
      for i, j in ndindex((m, n)):
          outers[i, j] += a[i, p] * b[p, j]
  for j in range(n):
      for i in range(m):
          total = 0
          for p in range(k):
              total += a[i, p] * b[p, j]
          turned[j, i] = total
