op: EarlyStop
doc: A subscript that a `break` keeps in range is no error.
inputs:
  x: {dtype: int32, shape: [n]}
outputs:
  y: {dtype: int32, shape: [n]}
compute: |
  for k in range(n):
      y[k] = x[k + 1]
      if x[k] >= 0:
          break
examples:
  - inputs:
      x: [-1, 2, 3]
    outputs:
      y: [2, 3, 0]
