op: LRN
doc: >-
  Local response normalisation, `X / (bias + alpha / size * squares) ** beta`, where `squares` is
  the sum of `X ** 2` over nearby channels.
dtypes:
  T: float
attrs:
  size:
    doc: How many channels to sum over. If it is even, one more comes after the channel than before.
    type: int
  alpha:
    doc: Multiplies the mean square.
    type: float
    default: 1e-4
  beta:
    doc: The exponent.
    type: float
    default: 0.75
  bias:
    doc: Added before the power is taken.
    type: float
    default: 1.0
inputs:
  X:
    doc: The images, with batch and channels before the spatial dimensions.
    dtype: T
    shape: (batch, channels, *space)
checks:
  - size > 0
outputs:
  Y:
    doc: The result.
    dtype: T
    shape: X.shape
compute: |
  for b in range(batch):
      for c in range(channels):
          first, stop = max(c - (size - 1) // 2, 0), min(c + size // 2 + 1, channels)
          for i in ndindex(space):
              squares = sum(X[b, k, *i] ** 2 for k in range(first, stop))
              Y[b, c, *i] = X[b, c, *i] / (bias + alpha * squares / size) ** beta
examples:
  - doc: The first channel is divided by `sqrt(9 + 16)`, and the last by `sqrt(16)`.
    inputs:
      X: {dtype: float32, data: [[[3], [4]]]}
    attrs: {size: 2, alpha: 2, beta: 0.5, bias: 0}
    outputs:
      Y: [[[0.6], [1]]]
