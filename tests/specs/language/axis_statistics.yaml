op: AxisStatistics
doc: Each reduction, along any axis.
dtypes: {T: [int8, float32]}
attrs:
  axis: {type: int, default: -1}
inputs:
  x:
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
let:
  kept: (*outer, *inner)
outputs:
  total: {dtype: T, shape: kept}
  largest: {dtype: T, shape: kept}
  smallest: {dtype: T, shape: kept}
  some: {dtype: bool, shape: kept}
  every: {dtype: bool, shape: kept}
compute: |
  for o in ndindex(outer):
      for i in ndindex(inner):
          total[*o, *i] = sum(x[*o, k, *i] for k in range(n))
          largest[*o, *i] = max(x[*o, k, *i] for k in range(n))
          smallest[*o, *i] = min([x[*o, k, *i] for k in range(n)], default=7)
          some[*o, *i] = any(x[*o, k, *i] > 1 for k in range(n))
          every[*o, *i] = all(x[*o, k, *i] for k in range(n))
