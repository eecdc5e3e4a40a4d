op: ReduceSumSquare
doc: Sums the squares of `data` over `axes`, or over every axis when none is given.
extends: _reduce.yaml
dtypes:
  T: [float, int32, int64, uint32, uint64]
compute: |
  totals = reshape(reduced, kept)
  totals += data * data
examples:
  - inputs:
      data: {dtype: float32, data: [[1, -2], [3, 4]]}
      axes: {dtype: int64, data: [-1]}
    outputs:
      reduced: [[5], [25]]
