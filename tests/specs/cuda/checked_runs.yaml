op: CheckedRuns
doc: A check inside a sorted scatter, whose runs the host cannot walk.
inputs:
  x: {dtype: float32, shape: [n]}
  at: {dtype: int64, shape: [n], index_into: n}
outputs:
  y: {dtype: float32, shape: [n, n]}
compute: |
  for i in range(n):
      for j in range(0, n, 2):
          y[j, at[i]] = x[j]
