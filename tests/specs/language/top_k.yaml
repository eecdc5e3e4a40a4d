op: TopK
doc: A stable argsort of a list.
dtypes: {T: [int32, float32]}
attrs:
  k: {type: int, default: 1}
inputs:
  x:
    dtype: T
    shape: (*outer, n)
checks:
  - 0 <= k <= n
outputs:
  values:
    dtype: T
    shape: (*outer, k)
  indices:
    dtype: int64
    shape: (*outer, k)
compute: |
  for o in ndindex(outer):
      order = argsort([x[*o, j] for j in range(n)])
      for j in range(k):
          indices[*o, j] = order[j]
          values[*o, j] = x[*o, order[j]]
