op: RowViews
doc: Too few subscripts give a view of the rest.
dtypes: {T: [int32, float16]}
inputs:
  x:
    dtype: T
    shape: (n, *rest)
  ids: {dtype: int64, shape: [n], index_into: n}
outputs:
  sums: {dtype: T, shape: x.shape}
  running: {dtype: T, shape: x.shape}
  peaks: {dtype: T, shape: [n]}
compute: |
  for k in range(n):
      sums[ids[k]] += x[k]
  for k in range(n):
      row = running[k, ...]
      row = x[k] if k == 0 else maximum(running[k - 1], x[k])
      peaks[k] = max(x[k])
