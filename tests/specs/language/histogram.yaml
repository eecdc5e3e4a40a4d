op: Histogram
doc: A scatter whose subscript is computed from a float.
attrs:
  bins: {type: int, default: 4}
inputs:
  x: {dtype: float32}
  weights: {dtype: int32, shape: x.shape, optional: true}
checks:
  - bins > 0
outputs:
  counts: {dtype: int64, shape: [bins]}
compute: |
  for i in ndindex(x.shape):
      counts[clip(cast(x[*i], int64), 0, bins - 1)] += 1 if weights is None else weights[*i]
