# One value for each channel of each image.
dtypes:
  T: float
inputs:
  X:
    doc: The images, with batch and channels before the spatial dimensions.
    dtype: T
    shape: (batch, channels, *space)
outputs:
  Y:
    doc: The result, with every spatial dimension of size 1.
    dtype: T
    shape: (batch, channels, *(1 for d in space))
compute: |
  y = reshape(Y, (batch, channels))
  for b in range(batch):
      for c in range(channels):
          y[b, c] = pool(b, c)
