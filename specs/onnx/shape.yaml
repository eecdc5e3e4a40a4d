op: Shape
doc: The dimensions of `data`, or a slice of them.
dtypes:
  T: any
attrs:
  start:
    doc: The first dimension to give. A negative one counts from the end, and one out of range is clamped.
    type: int
    default: 0
  end:
    doc: The dimension to stop before, read like `start`. If absent, the rank.
    type: int
    default: null
inputs:
  data:
    doc: Its values do not matter.
    dtype: T
let:
  dims: data.shape[start:] if end is None else data.shape[start:end]
outputs:
  shape:
    doc: The dimensions.
    dtype: int64
    shape: (len(dims),)
compute: |
  for d, size in enumerate(dims):
      shape[d] = size
examples:
  - inputs:
      data: {dtype: float32, data: [[[1, 2, 3], [4, 5, 6]]]}
    attrs: {start: -2}
    outputs:
      shape: [2, 3]
