op: Symmetrise
doc: Whole-tensor stores that read their own target through another view.
inputs:
  x: {dtype: int32, shape: [n, n], mutable: true}
outputs:
  y: {dtype: int32, shape: [n, n]}
compute: |
  x += transpose(x)
  y = x * reshape(x, (n, n)) + reshape(tuple(range(n)), (n, 1))
  y = transpose(y)
