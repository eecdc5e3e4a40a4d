op: SequenceSum
doc: Inputs whose values give a shape, an assert on a whole tensor, and a let that may fail.
attrs:
  parts: {type: int, default: 0}
inputs:
  x: {dtype: int32, shape: [batch, n]}
  lengths: {dtype: int32, shape: [batch], index_into: n + 1}
  width: {dtype: int64, shape: [], value_dependent: true}
let:
  share: n // parts
outputs:
  y: {dtype: int32, shape: [batch, width]}
compute: |
  assert all(x != -12345), "-12345 is reserved"
  for b, length in enumerate(lengths):
      for j in range(width):
          y[b, j] = sum(x[b, k] for k in range(j, length, width))
  if parts != 0:
      y += share
