op: ConvTranspose
doc: >-
  The transpose of `Conv`. Each input cell adds a scaled copy of the kernel to the output, `strides`
  apart, and the padding is then cut off.
extends: [_steps.yaml, _groups.yaml]
dtypes:
  T: float
attrs:
  auto_pad:
    doc: NOTSET uses `pads`, and VALID none. The SAME modes cut to `size * stride`, taking an odd cell from the end (UPPER) or the start (LOWER).
    type: enum
    values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
    default: NOTSET
  pads:
    doc: The cells to cut from the start of each spatial dimension, then those from the end of each. 0 if absent.
  output_padding:
    doc: Cells to add at the end of each spatial dimension. 0 if absent.
    type: ints
    default: null
  output_shape:
    doc: The spatial shape of `Y`. It overrides `pads`, and the excess is cut from both ends as `auto_pad` says, or else as by SAME_LOWER.
    type: ints
    default: null
inputs:
  X:
    doc: The images, with batch and channels before the spatial dimensions.
    dtype: T
    shape: (batch, channels, *space)
  W:
    doc: One kernel for each channel and each output map of its group.
    dtype: T
    shape: (channels, mg, *kernel)
  B:
    doc: A bias for each output map.
    dtype: T
    shape: (group * mg,)
    optional: true
let:
  extra: 0 * ones if output_padding is None else output_padding
  full: (space - 1) * stride + span + extra
  is_same: auto_pad in ("SAME_UPPER", "SAME_LOWER")
  out: output_shape if output_shape is not None else space * stride if is_same else full - before - after
  excess: tuple(max(e, 0) for e in full - out)
  cut: >-
    before if output_shape is None and not is_same
    else excess // 2 if auto_pad == "SAME_UPPER" else excess - excess // 2
checks:
  group: group > 0 and channels % group == 0
  padding: pads is None or (auto_pad == "NOTSET" and all(pads >= 0))
  output_padding: len(extra) == r and all(extra >= 0)
  output_shape: output_shape is None or len(output_shape) == r
outputs:
  Y:
    doc: The output maps.
    dtype: T
    shape: (batch, group * mg, *out)
compute: |
  cg = channels // group
  for b in range(batch):
      for m in range(group * mg):
          c0 = m // mg * cg
          if B is not None:
              for o in ndindex(out):
                  Y[b, m, *o] += B[m]
          for k in ndindex(kernel):
              for i in ndindex(space):
                  o = i * stride + k * dilation - cut
                  if all(o >= 0) and all(o < out):
                      Y[b, m, *o] += sum(X[b, c0 + c, *i] * W[c0 + c, m % mg, *k] for c in range(cg))
examples:
  - doc: Two copies of the kernel overlap in one cell.
    inputs:
      X: {dtype: float32, data: [[[1, 10]]]}
      W: {dtype: float32, data: [[[1, 2, 3]]]}
    attrs: {strides: [2]}
    outputs:
      Y: [[[1, 2, 13, 20, 30]]]
