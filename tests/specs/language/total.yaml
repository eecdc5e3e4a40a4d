op: Total
doc: One sum of everything, spelled three ways.
dtypes: {T: [uint8, float16, float32]}
inputs:
  x: {dtype: T}
outputs:
  reduced: {dtype: T, shape: []}
  added: {dtype: T, shape: []}
  looped: {dtype: T, shape: []}
compute: |
  reduced = sum(x[*i] for i in ndindex(x.shape))
  added += x
  for i in ndindex(x.shape):
      looped[()] += x[i]
