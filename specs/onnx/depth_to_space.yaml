op: DepthToSpace
doc: Spreads groups of channels out into square blocks of pixels. It undoes SpaceToDepth.
extends: _blocks.yaml
let:
  b: blocksize
  depth: channels // (b * b)
checks:
  - blocksize > 0
  - that: channels % (b * b) == 0
    message: the channels must be a multiple of the square of blocksize
outputs:
  output:
    doc: Larger images with fewer channels.
    dtype: T
    shape: (batch, depth, height * b, width * b)
compute: |
  blocks = reshape(output, (batch, depth, height, b, width, b))
  if mode == "DCR":
      blocks[...] = transpose(reshape(input, (batch, b, b, depth, height, width)), (0, 3, 4, 1, 5, 2))
  else:
      blocks[...] = transpose(reshape(input, (batch, depth, b, b, height, width)), (0, 1, 4, 2, 5, 3))
examples:
  - inputs:
      input: {dtype: int32, shape: [1, 8, 1, 1], data: [0, 1, 2, 3, 4, 5, 6, 7]}
    attrs: {blocksize: 2}
    outputs:
      output: [[[[0, 2], [4, 6]], [[1, 3], [5, 7]]]]
  - inputs:
      input: {dtype: int32, shape: [1, 8, 1, 1], data: [0, 1, 2, 3, 4, 5, 6, 7]}
    attrs: {blocksize: 2, mode: CRD}
    outputs:
      output: [[[[0, 1], [2, 3]], [[4, 5], [6, 7]]]]
