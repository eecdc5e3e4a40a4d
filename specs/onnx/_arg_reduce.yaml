# The position of an extreme element along `axis`.
dtypes:
  T: [integer, float]
attrs:
  axis:
    doc: The dimension to search along. A negative one counts from the end.
    type: int
    default: 0
  keepdims:
    doc: Keep that dimension, with size 1.
    type: bool
    default: true
  select_last_index:
    doc: Of several that tie, take the last in place of the first.
    type: bool
    default: false
inputs:
  data:
    doc: The values to search.
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
checks:
  - that: n > 0
    message: the axis to search along is empty
outputs:
  reduced:
    doc: The positions along `axis`.
    dtype: int64
    shape: (*outer, 1, *inner) if keepdims else (*outer, *inner)
