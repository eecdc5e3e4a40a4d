op: FlattenTurned
doc: A reshape with -1, of a view that may or may not be dense.
attrs:
  turn: {type: bool, default: false}
inputs:
  x: {dtype: int16, shape: [m, n]}
outputs:
  y: {dtype: int16, shape: [m * n]}
compute: |
  flat = reshape(transpose(x, (1, 0) if turn else (0, 1)), (-1,))
  for k in range(m * n):
      y[k] = flat[k]
