op: RowQuotients
doc: One lane may fail while the rest of its team goes on to a reduction.
inputs:
  x: {dtype: int32, shape: [m, n]}
outputs:
  y: {dtype: int64, shape: [m, n]}
compute: |
  for r in range(m):
      total = r
      for k in range(n):
          total += 1000 // x[r, k]
      for k in range(n):
          y[r, k] = total - x[r, k]
      if n > 0:
          y[r, 0] = y[r, n - 1] + 1
