op: MaxUnpool
doc: Puts the maxima from `MaxPool` back where they came from, among zeros.
dtypes:
  T: float
attrs:
  kernel_shape:
    doc: The pool's window.
    type: ints
  strides:
    doc: The pool's step along each spatial dimension. 1 if absent.
    type: ints
    default: null
  pads:
    doc: The pool's padding before each spatial dimension, then that after each. 0 if absent.
    type: ints
    default: null
inputs:
  X:
    doc: The pooled images.
    dtype: T
    shape: (batch, channels, *space)
  I:
    doc: Where each value goes in the flattened output. Of duplicates the last wins.
    dtype: int64
    shape: (batch, channels, *space)
  output_shape:
    doc: The whole shape of the output. If absent, the smallest that pools to the shape of `X`.
    dtype: int64
    shape: (len(space) + 2,)
    optional: true
    value_dependent: true
let:
  r: len(kernel_shape)
  stride: tuple(1 for k in kernel_shape) if strides is None else strides
  padding: 0 * kernel_shape if pads is None else pads[:r] + pads[r:]
  dims: >-
    (batch, channels, *((space - 1) * stride + kernel_shape - padding)) if output_shape is None
    else tuple(output_shape[d] for d in range(r + 2))
checks:
  - len(space) == r and len(stride) == r
  - pads is None or (len(pads) == 2 * r and all(pads >= 0))
  - all(stride > 0) and all(kernel_shape > 0)
outputs:
  output:
    doc: The unpooled images.
    dtype: T
    shape: dims
compute: |
  cells = reshape(output, (prod(dims),))
  for i in ndindex(X.shape):
      cells[I[*i]] = X[*i]
examples:
  - inputs:
      X: {dtype: float32, data: [[[5, 7]]]}
      I: {dtype: int64, data: [[[1, 2]]]}
    attrs: {kernel_shape: [2], strides: [2]}
    outputs:
      output: [[[0, 5, 7, 0]]]
  - inputs:
      X: {dtype: float32, data: [[[5, 7]]]}
      I: {dtype: int64, data: [[[1, 4]]]}
    attrs: {kernel_shape: [2], strides: [2]}
    error: IndexError
