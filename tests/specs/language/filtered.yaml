op: Filtered
doc: Reductions with filters, several clauses and defaults, and one inside another.
dtypes: {T: [int16, float64]}
inputs:
  x: {dtype: T, shape: [m, n]}
outputs:
  lower: {dtype: T, shape: []}
  saddle: {dtype: T, shape: []}
  least_positive: {dtype: T, shape: [m]}
  negatives: {dtype: int64, shape: [m]}
  signs: {dtype: T, shape: [m]}
compute: |
  lower = sum(x[i, j] for i in range(m) for j in range(n) if j <= i)
  saddle = min((max((x[i, j] for j in range(n)), default=0) for i in range(m)), default=-1)
  for i in range(m):
      least_positive[i] = min((x[i, j] for j in range(n) if x[i, j] > 0), default=0)
      negatives[i] = sum(x[i, j] < 0 for j in range(n))
      signs[i] = prod(sign(x[i, j]) for j in range(n) if x[i, j] != 0)
