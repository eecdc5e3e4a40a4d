op: PRelu
doc: Scales negative elements by a learnt slope.
extends: _unary.yaml
dtypes:
  T: [float, int32, int64, uint32, uint64]
inputs:
  slope:
    doc: The slope below 0. It must broadcast to `X`.
    dtype: T
checks:
  - that: broadcast(X.shape, slope.shape) == X.shape
    message: slope must broadcast to the shape of X
compute: Y = where(X < 0, slope * X, X)
examples:
  - inputs:
      X: {dtype: float32, data: [[-4, -4], [2, -8]]}
      slope: {dtype: float32, data: [0.5, 0.25]}
    outputs:
      Y: [[-2, -1], [2, -2]]
