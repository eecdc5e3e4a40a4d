op: Ragged
doc: Scratch whose size depends on the data, and differs from row to row.
inputs:
  x: {dtype: float32, shape: [m, n]}
  lengths: {dtype: int32, shape: [m], index_into: n + 1}
outputs:
  y: {dtype: float32, shape: [m, n]}
compute: |
  for r in range(m):
      squares = [x[r, k] * x[r, k] for k in range(lengths[r])]
      top = max(squares)
      for k in range(lengths[r]):
          y[r, k] = top - squares[lengths[r] - 1 - k]
