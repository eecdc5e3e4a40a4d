# An op that turns each row of logits along `axis` into a row of the same length.
dtypes:
  T: float
attrs:
  axis:
    doc: The dimension to normalise along. A negative one counts from the end.
    type: int
    default: -1
inputs:
  input:
    doc: The logits.
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
outputs:
  output:
    dtype: T
    shape: input.shape
