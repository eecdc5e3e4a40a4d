op: ReduceMin
doc: The smallest element of `data` over `axes`, or over every axis when none is given. A NaN wins, and no elements give the dtype's highest value.
extends: _reduce_lanes.yaml
dtypes:
  T: [bool, int8, uint8, int32, int64, uint32, uint64, float]
compute: |
  x = reshape(transpose(data, order), (*outer, n, *inner))
  y = reshape(reduced, (*outer, *inner))
  for o in ndindex(outer):
      for i in ndindex(inner):
          y[*o, *i] = min(x[*o, k, *i] for k in range(n))
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 5, 3], [4, nan, 6]]}
      axes: {dtype: int64, data: [-1]}
    outputs:
      reduced: [[1], [nan]]
  - inputs:
      data: {dtype: int32, data: [[[1, 8], [3, 4]], [[5, 6], [7, 2]]]}
      axes: {dtype: int64, data: [0, 2]}
    attrs: {keepdims: false}
    outputs:
      reduced: [1, 2]
  - inputs:
      data: {dtype: float32, shape: [0], data: []}
    outputs:
      reduced: [inf]
