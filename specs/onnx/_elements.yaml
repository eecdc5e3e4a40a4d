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
  rank:
    that: indices.ndim == data.ndim
    message: indices must have the rank of data
  fits:
    that: all(rows <= outer) and all(columns <= inner)
    message: indices may be larger than data only along the axis
let:
  flat: (prod(rows), count, prod(columns))
functions: |
  def corner(part, whole):
      """For each index of the shape `part`, its row-major position in the larger `whole`."""
      positions = zeros((prod(part),), int64)
      for j in range(prod(part)):
          rest, stride = j, 1
          for d in range(len(part) - 1, -1, -1):
              positions[j] += rest % part[d] * stride
              rest //= part[d]
              stride *= whole[d]
      return positions
