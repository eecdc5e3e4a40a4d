op: Pad
doc: Adds margins around `data`, or trims its edges. Trimming comes first, so margins are filled from what is left.
extends: [_axes.yaml, _rows.yaml]
dtypes:
  T: any
  I: [int32, int64]
attrs:
  mode:
    doc: What fills a margin. `constant` uses one value, `edge` repeats the nearest element, `reflect` mirrors about it, and `wrap` goes on from the far side.
    type: enum
    values: [constant, reflect, edge, wrap]
    default: constant
inputs:
  data:
    doc: The tensor to pad.
    dtype: T
  pads:
    doc: The margin before each of `axes`, then the margin after each. A negative one trims.
    dtype: int64
    shape: [_]
    value_dependent: true
  constant_value:
    doc: The value for `constant` mode, 0 if absent.
    dtype: T
    shape: []
    optional: true
  axes:
    doc: The dimensions to pad, or all of them if absent. A negative one counts from the end.
    dtype: I
    shape: [_]
    optional: true
    value_dependent: true
let:
  rank: data.ndim
  named: tuple(range(rank)) if axes is None else tuple(wrap(a, rank) for a in axes)
  before: tuple(along(d, pads[:len(named)], 0) for d in range(rank))
  after: tuple(along(d, pads[len(named):], 0) for d in range(rank))
  padded: tuple(data.shape[d] + by for d, by in enumerate(before + after))
  # Along each dimension: `margin` new elements, then `kept` of the old from `first` on.
  margin: tuple(max(b, 0) for b in before)
  first: margin - before
  kept: tuple(max(size + min(b, 0) + min(a, 0), 0) for size, b, a in zip(data.shape, before, after))
  last: max(rank - 1, 0)
checks:
  - that: len(pads) == 2 * len(named)
    message: pads must hold two numbers for each padded dimension
  - that: are_distinct(named)
    message: axes names a dimension twice
  - that: all(padded >= 0)
    message: pads trims more than there is
  - that: mode == "constant" or all(kept > 0) or 0 in padded
    message: there is no element to fill the margins from
outputs:
  output:
    doc: The padded tensor.
    dtype: T
    shape: padded
functions: |
  def source(d, k):
      p = k - margin[d]
      n = kept[d]
      if mode == "edge":
          return first[d] + clip(p, 0, n - 1)
      if mode == "wrap":
          return first[d] + p % n
      period = max(2 * (n - 1), 1)
      return first[d] + min(p % period, -p % period)
compute: |
  if mode == "constant" or rank == 0:
      if constant_value is not None:
          output = constant_value
      window(output, margin, kept)[...] = window(data, first, kept)
  elif 0 not in padded:
      x = reshape(data, as_rows(data.shape))
      y = reshape(output, as_rows(padded))
      start, left, n = first[last], margin[last], kept[last]
      for r in range(len(y)):
          row = source_row(r, data.shape, padded)
          for k in range(n):
              y[r, left + k] = x[row, start + k]
          for j in range(padded[last] - n):
              k = j if j < left else j + n
              y[r, k] = x[row, source(last, k)]
examples:
  - inputs:
      data: {dtype: int32, data: [[1, 2, 3], [4, 5, 6]]}
      pads: {dtype: int64, data: [0, 1, 1, -1]}
      constant_value: {dtype: int32, data: 9}
    outputs:
      output: [[9, 1, 2], [9, 4, 5], [9, 9, 9]]
  - doc: A margin may be wider than the tensor.
    inputs:
      data: {dtype: int32, data: [1, 2, 3]}
      pads: {dtype: int64, data: [4, 1]}
    attrs: {mode: reflect}
    outputs:
      output: [1, 2, 3, 2, 1, 2, 3, 2]
  - inputs:
      data: {dtype: int32, data: [[1, 2], [3, 4]]}
      pads: {dtype: int64, data: [1, 1]}
      axes: {dtype: int64, data: [0]}
    attrs: {mode: wrap}
    outputs:
      output: [[3, 4], [1, 2], [3, 4], [1, 2]]
