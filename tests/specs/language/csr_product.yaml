op: CsrProduct
doc: Loop bounds that are read from a tensor.
inputs:
  starts: {dtype: int32, shape: [ends], sorted: true, index_into: stored + 1}
  columns: {dtype: int32, shape: [stored], index_into: n}
  values: {dtype: float32, shape: [stored]}
  x: {dtype: float32, shape: [n]}
checks:
  - ends > 0
outputs:
  y: {dtype: float32, shape: [ends - 1]}
compute: |
  for r in range(ends - 1):
      for k in range(starts[r], starts[r + 1]):
          y[r] += values[k] * x[columns[k]]
