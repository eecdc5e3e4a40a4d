op: SpaceToDepth
doc: Folds square blocks of pixels into channels. It undoes DepthToSpace.
extends: _blocks.yaml
let:
  b: blocksize
  rows: height // b
  columns: width // b
checks:
  - blocksize > 0
  - that: height % b == 0 and width % b == 0
    message: the height and the width must be multiples of blocksize
outputs:
  output:
    doc: Smaller images with more channels.
    dtype: T
    shape: (batch, channels * b * b, rows, columns)
compute: |
  blocks = reshape(input, (batch, channels, rows, b, columns, b))
  if mode == "DCR":
      reshape(output, (batch, b, b, channels, rows, columns))[...] = transpose(blocks, (0, 3, 5, 1, 2, 4))
  else:
      reshape(output, (batch, channels, b, b, rows, columns))[...] = transpose(blocks, (0, 1, 3, 5, 2, 4))
examples:
  - inputs:
      input: {dtype: int32, data: [[[[0, 1], [2, 3]], [[4, 5], [6, 7]]]]}
    attrs: {blocksize: 2}
    outputs:
      output: {shape: [1, 8, 1, 1], data: [0, 4, 1, 5, 2, 6, 3, 7]}
