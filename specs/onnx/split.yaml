op: Split
doc: Cuts `input` into consecutive parts along `axis`. Give `split` or `num_outputs`.
dtypes:
  T: any
attrs:
  axis:
    doc: The dimension to cut. A negative one counts from the end.
    type: int
    default: 0
  num_outputs:
    doc: How many parts to make. Without `split` they share one size, rounded up, and the last takes what is left.
    type: int
    default: null
inputs:
  input:
    doc: The tensor to cut.
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
  split:
    doc: The size of each part.
    dtype: int64
    shape: [_]
    optional: true
    value_dependent: true
let:
  count: num_outputs if num_outputs is not None else 0 if split is None else len(split)
  share: ceil_div(n, count)
  sizes: >-
    tuple(split[j] for j in range(count)) if split is not None
    else tuple(share if j < count - 1 else n - j * share for j in range(count))
checks:
  - that: split is not None or num_outputs is not None
    message: give split or num_outputs
  - that: split is None or num_outputs is None or len(split) == num_outputs
    message: split must have one size for each output
  - that: count > 0
    message: there must be at least one part
  - that: all(sizes >= 0) and sum(sizes) == n
    message: the sizes of the parts must not be negative, and must add up to that of the axis
outputs:
  outputs:
    doc: The parts, in order.
    dtype: T
    shape: tuple((*outer, size, *inner) for size in sizes)
    variadic: true
compute: |
  start = 0
  for part in outputs:
      part[...] = window(input, (*(0 * outer), start, *(0 * inner)), part.shape)
      start += part.shape[len(outer)]
examples:
  - inputs:
      input: {dtype: int32, data: [[1, 2, 3], [4, 5, 6]]}
      split: {dtype: int64, data: [1, 2]}
    attrs: {axis: 1}
    outputs:
      outputs: [[[1], [4]], [[2, 3], [5, 6]]]
  - inputs:
      input: {dtype: int32, data: [1, 2, 3, 4, 5]}
    attrs: {num_outputs: 3}
    outputs:
      outputs: [[1, 2], [3, 4], [5]]
