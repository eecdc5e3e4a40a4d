op: StaleTemporary
doc: A temporary keeps its values when what it was made from changes.
inputs:
  a: {dtype: int32, mutable: true}
  b: {dtype: int32, shape: a.shape, mutable: true}
outputs:
  before: {dtype: int32, shape: a.shape}
  after: {dtype: int32, shape: a.shape}
compute: |
  total = a + b
  a, b = b, a
  a *= 2
  before = total
  after = before + a
  before -= after
