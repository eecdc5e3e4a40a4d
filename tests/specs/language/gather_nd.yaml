op: GatherNd
doc: An index whose items are read from a tensor.
inputs:
  x: {dtype: int16}
  at: {dtype: int64, shape: [count, depth]}
checks:
  - depth <= x.ndim
let:
  rest: x.shape[depth:]
outputs:
  y:
    dtype: int16
    shape: (count, *rest)
compute: |
  for k in range(count):
      index = tuple(at[k, d] % max(x.shape[d], 1) for d in range(depth))
      for j in ndindex(rest):
          y[k, *j] = x[*index, *j]
