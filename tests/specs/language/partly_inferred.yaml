op: PartlyInferred
doc: Rows of dtypes, one of which has no kernel.
dtypes:
  - {T: [complex64], U: T, infer_only: true}
  - {T: [int32], U: float64}
  - {T: [float32], U: T}
inputs:
  x: {dtype: T, shape: [n, 2]}
outputs:
  y: {dtype: U, shape: [n]}
compute: |
  for k in range(n):
      y[k] = floor(x[k, 0] / 2) - x[k, 1]
