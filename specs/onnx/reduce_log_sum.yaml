op: ReduceLogSum
doc: The logarithm of the sum of `data` over `axes`, or over every axis when none is given.
extends: _reduce.yaml
dtypes:
  T: float
compute: |
  totals = zeros(kept, T)
  totals += data
  reduced = log(reshape(totals, reduced.shape))
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 2], [0, 0]]}
      axes: {dtype: int64, data: [-1]}
    outputs:
      reduced: [[1.098612], [-inf]]
  - doc: Halves are added in float32, so the sum does not overflow.
    inputs:
      data: {dtype: float16, data: [60000, 60000]}
    attrs: {keepdims: false}
    outputs:
      reduced: 11.695
