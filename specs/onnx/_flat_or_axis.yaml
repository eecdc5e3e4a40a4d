# Sees a tensor of shape `dims` as (*outer, n, *inner) around `axis`, or as flat if that is absent.
let:
  at: wrap(axis, len(dims))
  outer: () if axis is None else dims[:at]
  n: prod(dims) if axis is None else dims[at]
  inner: () if axis is None else dims[at + 1:]
