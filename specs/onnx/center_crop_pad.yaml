op: CenterCropPad
doc: Brings dimensions to a given size, by trimming both ends or by padding both with zeros. An odd element goes from, or to, the far end.
extends: [_axes.yaml, _rows.yaml]
dtypes:
  T: any
  I: [int32, int64]
attrs:
  axes:
    doc: The dimensions to resize, or all of them if absent. A negative one counts from the end.
    type: ints
    default: null
inputs:
  input_data:
    doc: The tensor to crop or pad.
    dtype: T
    shape: (*outer, _)
  shape:
    doc: The new size of each of `axes`.
    dtype: I
    shape: [count]
    value_dependent: true
let:
  last: len(outer)
  rank: input_data.ndim
  named: tuple(range(rank)) if axes is None else tuple(wrap(a, rank) for a in axes)
  resized: tuple(along(d, shape, size) for d, size in enumerate(input_data.shape))
  kept: tuple(min(old, new) for old, new in zip(input_data.shape, resized))
  first: (input_data.shape - kept) // 2
  margin: (resized - kept) // 2
checks:
  - that: count == len(named)
    message: shape must hold one size for each resized dimension
  - that: are_distinct(named)
    message: axes names a dimension twice
outputs:
  output_data:
    doc: The middle of the input, in the middle of the new shape.
    dtype: T
    shape: resized
functions: |
  def source(d, k):
      return first[d] + k - margin[d] if 0 <= k - margin[d] < kept[d] else -1
compute: |
  x = reshape(input_data, as_rows(input_data.shape))
  y = reshape(output_data, as_rows(output_data.shape))
  start, left, n = first[-1], margin[-1], kept[-1]
  for r in range(len(y)):
      row = source_row(r, input_data.shape, resized)
      if row >= 0:
          for k in range(n):
              y[r, left + k] = x[row, start + k]
examples:
  - inputs:
      input_data: {dtype: int32, data: [[1, 2, 3, 4, 5]]}
      shape: {dtype: int64, data: [4, 2]}
    outputs:
      output_data: [[0, 0], [2, 3], [0, 0], [0, 0]]
