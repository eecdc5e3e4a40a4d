# A move between square blocks of pixels and channels.
dtypes:
  T: any
attrs:
  blocksize:
    doc: The side of a block, in pixels.
    type: int
  mode:
    doc: How the deep tensor orders its channels. DCR is by position in the block, then by shallow channel; CRD is the other way round.
    type: enum
    values: [DCR, CRD]
    default: DCR
inputs:
  input:
    doc: The images.
    dtype: T
    shape: (batch, channels, height, width)
