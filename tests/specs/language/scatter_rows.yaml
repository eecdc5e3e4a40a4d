op: ScatterRows
doc: Scatters with duplicates, of which the last store wins.
dtypes: {T: [int32, float16, float32]}
attrs:
  rows: {type: int, default: 3}
  mode: {type: enum, values: [store, add, max, mul], default: store}
inputs:
  at: {dtype: int32, shape: [n], index_into: rows}
  updates:
    dtype: T
    shape: (n, *rest)
outputs:
  y:
    dtype: T
    shape: (rows, *rest)
compute: |
  if mode == "mul":
      y = 1
  for k in range(n):
      for j in ndindex(rest):
          if mode == "store":
              y[at[k], *j] = updates[k, *j]
          elif mode == "add":
              y[at[k], *j] += updates[k, *j]
          elif mode == "max":
              y[at[k], *j] = maximum(y[at[k], *j], updates[k, *j])
          else:
              y[at[k], *j] *= sign(updates[k, *j])
