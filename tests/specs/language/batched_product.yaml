op: BatchedProduct
doc: A matrix product over broadcast batches.
dtypes: {T: [bfloat16, float64]}
inputs:
  a:
    dtype: T
    shape: (*left, m, k)
  b:
    dtype: T
    shape: (*right, k, n)
let:
  batch: broadcast(left, right)
outputs:
  y:
    dtype: T
    shape: (*batch, m, n)
compute: |
  p = broadcast_to(a, (*batch, m, k))
  q = broadcast_to(b, (*batch, k, n))
  for o in ndindex(batch):
      for i in range(m):
          for j in range(n):
              y[*o, i, j] = sum(p[*o, i, t] * q[*o, t, j] for t in range(k))
