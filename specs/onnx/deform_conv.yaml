op: DeformConv
doc: >-
  `Conv` in which each tap of the kernel is moved by its own offset at each output position. The
  input is interpolated linearly there, and is 0 outside.
extends: [_steps.yaml, _groups.yaml, _channels_last.yaml]
dtypes:
  - {T: [float16, bfloat16, float32], Wide: float32}
  - {T: float64, Wide: float64}
attrs:
  offset_group:
    doc: How many groups of channels have their own offsets and mask.
    type: int
    default: 1
inputs:
  X:
    doc: The images, with batch and channels before the spatial dimensions.
    dtype: T
    shape: (batch, group * cg, *space)
  W:
    doc: One kernel for each output map and each channel of its group.
    dtype: T
    shape: (maps, cg, *kernel)
  offset:
    doc: The moves, in cells. The second dimension runs over offset groups, then taps, then spatial dimensions.
    dtype: T
    shape: (batch, offset_group * taps * r, *out)
  B:
    doc: A bias for each output map.
    dtype: T
    shape: [maps]
    optional: true
  mask:
    doc: A factor for each offset group, tap and output position. 1 if absent.
    dtype: T
    shape: (batch, offset_group * taps, *out)
    optional: true
let:
  taps: prod(kernel)
  channels: group * cg
checks:
  offset_group: offset_group > 0 and channels % offset_group == 0
outputs:
  Y:
    doc: The output maps.
    dtype: T
    shape: (batch, maps, *out)
compute: |
  def sample(patch, cells, b, place, o, tap, k, part):
      moves = [offset[b, (part * taps + tap) * r + d, *o] for d in range(r)]
      low = [o[d] * stride[d] - before[d] + k[d] * dilation[d] + int(floor(moves[d])) for d in range(r)]
      # Bit `d` of a corner says on which side of the sample it lies along that dimension.
      for corner in range(1 << r):
          cell, share, is_in = 0, cast(1, Wide), True
          for d in range(r):
              side, fraction = corner >> d & 1, moves[d] - floor(moves[d])
              is_in = is_in and 0 <= low[d] + side < space[d]
              cell = cell * space[d] + low[d] + side
              share *= fraction if side else 1 - fraction
          if is_in:
              for c in range(part * width, (part + 1) * width):
                  patch[place, tap, c] += cells[b, cell, c] * share
      if mask is not None:
          for c in range(part * width, (part + 1) * width):
              patch[place, tap, c] *= mask[b, part * taps + tap, *o]

  width, mg = channels // offset_group, maps // group
  y = reshape(Y, (batch, group, mg, prod(out)))
  weights = zeros((group, mg, taps, cg), Wide)
  weights[...] = transpose(reshape(W, (group, mg, cg, taps)), (0, 1, 3, 2))
  image = zeros((batch, *space, channels), Wide)
  move_channels_last(image, X)
  cells = reshape(image, (batch, prod(space), channels))
  patch, own = zeros((prod(out), taps, channels), Wide), zeros((prod(out), taps, cg), Wide)
  for b in range(batch):
      patch[...] = 0
      for place, o in enumerate(ndindex(out)):
          for tap, k in enumerate(ndindex(kernel)):
              for part in range(offset_group):
                  sample(patch, cells, b, place, o, tap, k, part)
      for g in range(group):
          own[...] = patch[:, :, g * cg:(g + 1) * cg]
          for m in range(mg):
              for place in range(prod(out)):
                  total = sum(weights[g, m, tap, c] * own[place, tap, c] for tap in range(taps) for c in range(cg))
                  y[b, g, m, place] = total if B is None else total + B[g * mg + m]
examples:
  - doc: A kernel of one tap reads positions 0.5, 1 and 2.5.
    inputs:
      X: {dtype: float32, data: [[[2, 4, 8]]]}
      W: {dtype: float32, data: [[[10]]]}
      offset: {dtype: float32, data: [[[0.5, 0, 0.5]]]}
    outputs:
      Y: [[[30, 40, 40]]]
