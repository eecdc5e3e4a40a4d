op: ReduceProd
doc: Multiplies `data` over `axes`, or over every axis when none is given.
extends: _reduce_lanes.yaml
dtypes:
  T: [float, int32, int64, uint32, uint64]
compute: |
  x = reshape(transpose(data, order), (*outer, n, *inner))
  y = reshape(reduced, (*outer, *inner))
  for o in ndindex(outer):
      for i in ndindex(inner):
          y[*o, *i] = prod(x[*o, k, *i] for k in range(n))
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 2, 3], [4, 5, -6]]}
      axes: {dtype: int64, data: [-1]}
    outputs:
      reduced: [[6], [-120]]
  - inputs:
      data: {dtype: float32, shape: [0], data: []}
    outputs:
      reduced: [1]
