op: DeformConv
doc: >-
  `Conv` in which each tap of the kernel is moved by its own offset at each output position. The
  input is interpolated linearly there, and is 0 outside.
extends: [_steps.yaml, _groups.yaml]
dtypes:
  T: float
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
  def sample(b, c, o, tap, k):
      slot = c // (channels // offset_group) * taps + tap
      moves = [offset[b, slot * r + d, *o] for d in range(r)]
      low = o * stride - before + k * dilation + tuple(int(floor(move)) for move in moves)
      value = sum(X[b, c, *(low + side)]
                  * prod(moves[d] - floor(moves[d]) if side[d] else 1 - (moves[d] - floor(moves[d]))
                         for d in range(r))
                  for side in ndindex(2 * ones) if all(low + side >= 0) and all(low + side < space))
      return value if mask is None else value * mask[b, slot, *o]

  w = reshape(W, (maps, cg * taps))
  mg = maps // group
  for b in range(batch):
      for o in ndindex(out):
          for g in range(group):
              patch = [sample(b, g * cg + c, o, tap, k)
                       for c in range(cg) for tap, k in enumerate(ndindex(kernel))]
              for m in range(g * mg, (g + 1) * mg):
                  total = sum(w[m, j] * patch[j] for j in range(cg * taps))
                  Y[b, m, *o] = total if B is None else total + B[m]
examples:
  - doc: A kernel of one tap reads positions 0.5, 1 and 2.5.
    inputs:
      X: {dtype: float32, data: [[[2, 4, 8]]]}
      W: {dtype: float32, data: [[[10]]]}
      offset: {dtype: float32, data: [[[0.5, 0, 0.5]]]}
    outputs:
      Y: [[[30, 40, 40]]]
