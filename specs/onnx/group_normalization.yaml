op: GroupNormalization
doc: Standardises each group of channels of each image, then scales and shifts each channel.
dtypes:
  T: float
attrs:
  num_groups:
    doc: How many groups the channels are cut into.
    type: int
  epsilon:
    doc: Added to the variance.
    type: float
    default: 1e-5
  stash_type:
    doc: The least precision of the statistics.
    type: dtype
    values: [float32]
    default: float32
inputs:
  X:
    doc: The images, with batch and channels before the spatial dimensions.
    dtype: T
    shape: (batch, channels, *space)
  scale:
    doc: The factor of each channel.
    dtype: T
    shape: [channels]
  bias:
    doc: The bias of each channel.
    dtype: T
    shape: [channels]
checks:
  - num_groups > 0 and channels % num_groups == 0
outputs:
  Y:
    doc: The result.
    dtype: T
    shape: (batch, channels, *space)
compute: |
  cg, cells = channels // num_groups, prod(space)
  n = cg * cells
  x = reshape(X, (batch, num_groups, n))
  y = reshape(Y, (batch, num_groups, cg, cells))
  for b in range(batch):
      for g in range(num_groups):
          mean = sum(x[b, g, k] for k in range(n)) / n
          inv = 1 / sqrt(sum((x[b, g, k] - mean) ** 2 for k in range(n)) / n + epsilon)
          for c in range(cg):
              gain, shift = inv * scale[g * cg + c], bias[g * cg + c]
              for i in range(cells):
                  y[b, g, c, i] = (x[b, g, c * cells + i] - mean) * gain + shift
examples:
  - inputs:
      X: {dtype: float32, data: [[[1], [5], [30], [10]]]}
      scale: {dtype: float32, data: [1, 2, 3, 4]}
      bias: {dtype: float32, data: [0, 0, 0, 10]}
    attrs: {num_groups: 2, epsilon: 0}
    outputs:
      Y: [[[-1], [2], [3], [6]]]
