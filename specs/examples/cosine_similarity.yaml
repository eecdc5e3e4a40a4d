op: CosineSimilarity
doc: The cosine of the angle between each row of `x` and the same row of `y`.
dtypes:
  T: float
attrs:
  epsilon:
    doc: A shorter row counts as this long, so that a row of zeros gives 0.
    type: float
    default: 1e-8
inputs:
  x:
    doc: The first rows.
    dtype: T
    shape: (*batch, n)
  y:
    doc: The second rows.
    dtype: T
    shape: (*batch, n)
outputs:
  similarity:
    doc: One cosine for each pair of rows.
    dtype: T
    shape: batch
compute: |
  for b in ndindex(batch):
      xy = sum(x[*b, k] * y[*b, k] for k in range(n))
      xx = sum(x[*b, k] * x[*b, k] for k in range(n))
      yy = sum(y[*b, k] * y[*b, k] for k in range(n))
      similarity[*b] = xy / (maximum(sqrt(xx), epsilon) * maximum(sqrt(yy), epsilon))
grad:
  x, y: CosineSimilarityGrad(x, y, grad_similarity, epsilon=epsilon)
examples:
  - inputs:
      x: {dtype: float32, data: [[3, 4], [1, 0], [0, 0]]}
      y: {dtype: float32, data: [[4, 3], [-2, 0], [1, 1]]}
    outputs:
      similarity: [0.96000, -1, 0]
