op: SoftmaxGrad
doc: The gradient of a softmax along `axis`, from its result.
dtypes:
  T: float
attrs:
  axis:
    doc: The dimension that was normalised. A negative one counts from the end.
    type: int
    default: -1
inputs:
  y:
    doc: The probabilities.
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
  dy:
    doc: Their gradient.
    dtype: T
    shape: y.shape
outputs:
  dx:
    doc: The gradient of the logits.
    dtype: T
    shape: y.shape
compute: |
  for o in ndindex(outer):
      for i in ndindex(inner):
          mean = sum(y[*o, k, *i] * dy[*o, k, *i] for k in range(n))
          for k in range(n):
              dx[*o, k, *i] = y[*o, k, *i] * (dy[*o, k, *i] - mean)
examples:
  - inputs:
      y: {dtype: float32, data: [0.25, 0.75]}
      dy: {dtype: float32, data: [4, 0]}
    outputs:
      dx: [0.75, -0.75]
