op: Col2Im
doc: Lays blocks back over an image, at the places of a sliding window, and adds them where they overlap.
extends: _steps.yaml
dtypes:
  - {T: [float, int32, int64]}
  - {T: any, infer_only: true}
inputs:
  input:
    doc: One column for each place of the window, which holds a block for each channel.
    dtype: T
    shape: (batch, height, places)
  image_shape:
    doc: The spatial shape of the image.
    dtype: int64
    shape: [rank]
    value_dependent: true
  block_shape:
    doc: The shape of a block.
    dtype: int64
    shape: [rank]
    value_dependent: true
let:
  r: rank
  space: tuple(image_shape[d] for d in range(rank))
  kernel: tuple(block_shape[d] for d in range(rank))
  channels: height // prod(kernel)
checks:
  signs: all(kernel > 0) and (pads is None or all(pads >= 0))
  height:
    that: height % prod(kernel) == 0
    message: each column must hold a whole number of blocks
  places:
    that: all(out > 0) and places == prod(out)
    message: there must be one column for each place of the window
outputs:
  output:
    doc: The images.
    dtype: T
    shape: (batch, channels, *space)
compute: |
  images = reshape(output, (batch * channels, 1, *space))
  columns = reshape(input, (batch * channels, prod(kernel), *out))
  for tap, k in enumerate(ndindex(kernel)):
      spread(images, columns[:, tap:tap + 1], k * dilation - before)
examples:
  - doc: The blocks `[[1, 10]]` and `[[2, 20]]` overlap in the middle.
    inputs:
      input: {dtype: float32, data: [[[1, 2], [10, 20]]]}
      image_shape: {dtype: int64, data: [1, 3]}
      block_shape: {dtype: int64, data: [1, 2]}
    outputs:
      output: [[[[1, 12, 20]]]]
