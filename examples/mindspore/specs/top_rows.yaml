op: TopRows
doc: The `k` greatest values along `axis`, and where they are.
dtypes:
  T: float
attrs:
  k: {type: int}
  axis: {type: int, default: -1}
inputs:
  x:
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
checks:
  - that: 0 <= k <= n
    message: k must lie between 0 and the axis's length
outputs:
  values:
    dtype: T
    shape: (*outer, k, *inner)
  places:
    dtype: int64
    shape: (*outer, k, *inner)
