op: Chained
doc: The size of scratch depends on what the iteration before wrote.
inputs:
  x: {dtype: uint8, shape: [n]}
outputs:
  y: {dtype: int64, shape: [n]}
compute: |
  for k in range(1, n):
      terms = [x[k] + j for j in range(y[k - 1] % 5 + 1)]
      y[k] = sum(terms)
