op: RowSoftmax
doc: A list keeps a row in the computing type.
dtypes: {T: [bfloat16, float32]}
inputs:
  x:
    dtype: T
    shape: (*outer, n)
outputs:
  y: {dtype: T, shape: x.shape}
compute: |
  for o in ndindex(outer):
      row = [x[*o, k] for k in range(n)]
      top = max(row)
      weights = [exp(v - top) for v in row]
      total = sum(weights)
      for k, weight in enumerate(weights):
          y[*o, k] = weight / total
