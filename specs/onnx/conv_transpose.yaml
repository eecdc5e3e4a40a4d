op: ConvTranspose
doc: >-
  The transpose of `Conv`. Each input cell adds a scaled copy of the kernel to the output, `strides`
  apart, and the padding is then cut off.
extends: [_steps.yaml, _groups.yaml]
dtypes:
  - {T: [float16, bfloat16, float32], Wide: float32}
  - {T: float64, Wide: float64}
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
  x = reshape(X, (batch, group, cg, prod(space)))
  w = reshape(W, (group, cg, mg, prod(kernel)))
  if B is not None:
      Y += reshape(B, (group * mg, *ones))
  shares = zeros((batch, group, mg, prod(space)), Wide)
  for tap, k in enumerate(ndindex(kernel)):
      for b in range(batch):
          for g in range(group):
              for m in range(mg):
                  for i in range(prod(space)):
                      shares[b, g, m, i] = sum(w[g, c, m, tap] * x[b, g, c, i] for c in range(cg))
      spread(Y, reshape(shares, (batch, group * mg, *space)), k * dilation - cut)
examples:
  - doc: Two copies of the kernel overlap in one cell.
    inputs:
      X: {dtype: float32, data: [[[1, 10]]]}
      W: {dtype: float32, data: [[[1, 2, 3]]]}
    attrs: {strides: [2]}
    outputs:
      Y: [[[1, 2, 13, 20, 30]]]
