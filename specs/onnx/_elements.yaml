# `indices` holds positions along `axis`. Its other subscripts are those of `data`.
attrs:
  axis:
    doc: The dimension that `indices` points along. A negative one counts from the end.
    type: int
    default: 0
inputs:
  data:
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
  indices:
    doc: Positions along `axis`. A negative one counts from the end. In the other dimensions it is no larger than `data`.
    dtype: I
    shape: (*rows, count, *columns)
    axis: axis
checks:
  - that: indices.ndim == data.ndim
    message: indices must have the rank of data
  - that: all(rows <= outer) and all(columns <= inner)
    message: indices may be larger than data only along the axis
