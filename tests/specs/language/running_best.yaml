op: RunningBest
doc: Reductions written out as loops over locals and outputs.
dtypes: {T: [int32, float32]}
inputs:
  x: {dtype: T, shape: [m, n]}
outputs:
  peak: {dtype: T, shape: []}
  place: {dtype: int64, shape: []}
  columns: {dtype: T, shape: [n]}
  last_row: {dtype: T, shape: [n]}
compute: |
  best, at = 0, -1
  for i in range(m):
      for j in range(n):
          if x[i, j] > best:
              best, at = x[i, j], i * n + j
  peak, place = best, at
  for i in range(m):
      for j in range(n):
          columns[j] = max(columns[j], x[i, j])
          last_row[j] = x[i, j]
