op: ReduceL2
doc: The Euclidean length of `data` over `axes`, or over every axis when none is given.
extends: _reduce.yaml
dtypes:
  T: [float, int32, int64, uint32, uint64]
compute: |
  squares = zeros(kept, float64)
  squares += cast(data, float64) ** 2
  reduced = sqrt(reshape(squares, reduced.shape))
examples:
  - inputs:
      data: {dtype: float32, data: [[3, 4], [-5, 12]]}
      axes: {dtype: int64, data: [-1]}
    outputs:
      reduced: [[5], [13]]
  - doc: The squares are taken in float64, so these do not overflow.
    inputs:
      data: {dtype: float32, data: [3e30, 4e30]}
    attrs: {keepdims: false}
    outputs:
      reduced: 5e30
