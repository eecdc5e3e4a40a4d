op: DepthToSpace
doc: Views of views, read and written.
attrs:
  block: {type: int, default: 2}
inputs:
  x:
    dtype: int32
    shape: (c, h, w)
checks:
  - block > 0 and c % block == 0
outputs:
  y:
    dtype: int32
    shape: (c // block, h, w * block)
  flat:
    dtype: int32
    shape: (c * h * w,)
compute: |
  cut = transpose(reshape(x, (block, c // block, h, w)), (1, 2, 3, 0))
  y = reshape(cut, y.shape)
  into = transpose(reshape(flat, (c, h, w)), (2, 0, 1))
  for i, j, k in ndindex(into.shape):
      into[i, j, k] = x[j, k, i] + i
