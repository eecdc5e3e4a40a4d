op: InstanceNormalization
doc: Standardises each channel of each image over its spatial dimensions, then scales and shifts it.
dtypes:
  T: float
attrs:
  epsilon:
    doc: Added to the variance.
    type: float
    default: 1e-5
inputs:
  input:
    doc: The images, with batch and channels before the spatial dimensions.
    dtype: T
    shape: (batch, channels, *space)
  scale:
    doc: The factor of each channel.
    dtype: T
    shape: [channels]
  B:
    doc: The bias of each channel.
    dtype: T
    shape: [channels]
outputs:
  output:
    doc: The result.
    dtype: T
    shape: (batch, channels, *space)
compute: |
  n = prod(space)
  for b in range(batch):
      for c in range(channels):
          mean = sum(input[b, c, *i] for i in ndindex(space)) / n
          variance = sum((input[b, c, *i] - mean) ** 2 for i in ndindex(space)) / n
          gain = scale[c] / sqrt(variance + epsilon)
          for i in ndindex(space):
              output[b, c, *i] = (input[b, c, *i] - mean) * gain + B[c]
examples:
  - inputs:
      input: {dtype: float32, data: [[[1, 5], [30, 10]]]}
      scale: {dtype: float32, data: [1, 2]}
      B: {dtype: float32, data: [0, 5]}
    attrs: {epsilon: 0}
    outputs:
      output: [[[-1, 1], [7, 3]]]
