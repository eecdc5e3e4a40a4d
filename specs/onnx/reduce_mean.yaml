op: ReduceMean
doc: Averages `data` over `axes`, or over every axis when none is given. An integer mean is rounded towards 0. The mean of nothing is NaN, or 0 for integers.
extends: _reduce_lanes.yaml
dtypes:
  T: [float, int32, int64, uint32, uint64]
compute: |
  x = reshape(transpose(data, order), (*outer, n, *inner))
  y = reshape(reduced, (*outer, *inner))
  for o in ndindex(outer):
      for i in ndindex(inner):
          total = sum(x[*o, k, *i] for k in range(n))
          if T in float:
              y[*o, *i] = total / n
          elif n > 0:
              y[*o, *i] = (total - fmod(total, n)) // n
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 2, 6], [4, 5, 6]]}
      axes: {dtype: int64, data: [-1]}
    outputs:
      reduced: [[3], [5]]
  - doc: Integers are added in 64 bits.
    inputs:
      data: {dtype: int32, data: [2000000000, 2000000001]}
    attrs: {keepdims: false}
    outputs:
      reduced: 2000000000
  - inputs:
      data: {dtype: uint64, data: [18446744073709551610, 3]}
    outputs:
      reduced: [9223372036854775806]
