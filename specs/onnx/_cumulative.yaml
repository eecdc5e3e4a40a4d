# A running total along a dimension that an input names.
dtypes:
  T: [float, int32, int64, uint32, uint64]
  I: [int32, int64]
attrs:
  exclusive:
    doc: Leave each element out of its own result.
    type: bool
    default: false
  reverse:
    doc: Run from the last element to the first.
    type: bool
    default: false
inputs:
  x:
    doc: The values to accumulate.
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
  axis:
    doc: The dimension to run along. A negative one counts from the end.
    dtype: I
    shape: []
    value_dependent: true
outputs:
  y:
    doc: The result so far at each element.
    dtype: T
    shape: x.shape
