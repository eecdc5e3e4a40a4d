op: Bump
inputs:
  x: {dtype: float32, mutable: true}
  by: {dtype: float32, shape: [], optional: true}
compute: |
  if by is None:
      x += 1
  else:
      x += by
