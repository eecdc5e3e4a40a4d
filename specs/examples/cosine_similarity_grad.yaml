op: CosineSimilarityGrad
doc: The gradients of CosineSimilarity. A norm that is held at `epsilon` counts as a constant.
dtypes:
  T: float
attrs:
  epsilon:
    doc: The least that a norm is taken to be.
    type: float
    default: 1e-8
inputs:
  x:
    doc: The first vectors, along the last dimension.
    dtype: T
    shape: (*batch, n)
  y:
    doc: The second vectors.
    dtype: T
    shape: (*batch, n)
  dout:
    doc: The gradient of each similarity.
    dtype: T
    shape: (*batch,)
outputs:
  dx:
    doc: The gradient of `x`.
    dtype: T
    shape: x.shape
  dy:
    doc: The gradient of `y`.
    dtype: T
    shape: y.shape
compute: |
  for b in ndindex(batch):
      xy = sum(x[*b, k] * y[*b, k] for k in range(n))
      xx = sum(x[*b, k] * x[*b, k] for k in range(n))
      yy = sum(y[*b, k] * y[*b, k] for k in range(n))
      scale = dout[*b] / (maximum(sqrt(xx), epsilon) * maximum(sqrt(yy), epsilon))
      along_x = xy / xx if sqrt(xx) > epsilon else 0
      along_y = xy / yy if sqrt(yy) > epsilon else 0
      for k in range(n):
          dx[*b, k] = scale * (y[*b, k] - along_x * x[*b, k])
          dy[*b, k] = scale * (x[*b, k] - along_y * y[*b, k])
examples:
  - inputs:
      x: {dtype: float32, data: [2, 0]}
      y: {dtype: float32, data: [0, 4]}
      dout: {dtype: float32, data: 1}
    outputs:
      dx: [0, 0.5]
      dy: [0.25, 0]
