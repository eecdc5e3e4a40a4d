op: Triangle
doc: Scratch that grows with the loop, with whole-tensor statements on it.
inputs:
  x: {dtype: int32, shape: [m, n]}
outputs:
  y: {dtype: int64, shape: [m]}
compute: |
  for r in range(m):
      row = zeros((min(r, n),), int64)
      for k in range(min(r, n)):
          row[k] = x[r, k]
      row[...] = row * 2 + 1
      y[r] = sum(row)
