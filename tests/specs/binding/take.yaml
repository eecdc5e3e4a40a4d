op: Take
dtypes:
  T: [float32, float64]
  I: [int32, int64]
inputs:
  x: {dtype: T, shape: [n]}
  indices: {dtype: I, shape: [m], index_into: n}
outputs:
  y: {dtype: T, shape: [m]}
compute: |
  for k in range(m):
      y[k] = x[indices[k]]
