op: Windows
doc: Windows into tensors of any rank.
dtypes: {T: [int8, float32]}
inputs:
  x:
    dtype: T
    shape: (*size,)
checks:
  - len(size) <= 4
outputs:
  flipped: {dtype: T, shape: size}
  spaced: {dtype: T, shape: 2 * size + 1}
compute: |
  flipped = window(x, size - 1, size, -1)
  window(spaced, 1, size, step=2)[...] = x
