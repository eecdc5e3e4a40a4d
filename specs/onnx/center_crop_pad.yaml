op: CenterCropPad
doc: Brings dimensions to a given size, by trimming both ends or by padding both with zeros. An odd element goes from, or to, the far end.
extends: _axes.yaml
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
  shape:
    doc: The new size of each of `axes`.
    dtype: I
    shape: [count]
    value_dependent: true
let:
  rank: input_data.ndim
  named: tuple(range(rank)) if axes is None else tuple(wrap(a, rank) for a in axes)
  resized: tuple(along(d, shape, input_data.shape[d]) for d in range(rank))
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
compute: window(output_data, margin, kept)[...] = window(input_data, first, kept)
examples:
  - inputs:
      input_data: {dtype: int32, data: [[1, 2, 3, 4, 5]]}
      shape: {dtype: int64, data: [4, 2]}
    outputs:
      output_data: [[0, 0], [2, 3], [0, 0], [0, 0]]
