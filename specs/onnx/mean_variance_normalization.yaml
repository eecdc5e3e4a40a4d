op: MeanVarianceNormalization
doc: "`(X - mean) / (deviation + epsilon)`, with the mean and the standard deviation taken over `axes`."
dtypes:
  - {T: [float16, bfloat16, float32], Sum: float32}
  - {T: float64, Sum: float64}
attrs:
  axes:
    doc: The dimensions to standardise over, or all if empty. A negative one counts from the end.
    type: ints
    default: [0, 2, 3]
  epsilon:
    doc: Added to the standard deviation.
    type: float
    default: 1e-9
inputs:
  X:
    doc: The values to standardise.
    dtype: T
let:
  pooled: tuple(wrap(a, X.ndim) for a in axes) if len(axes) > 0 else tuple(range(X.ndim))
  kept: tuple(1 if d in pooled else size for d, size in enumerate(X.shape))
  n: prod(size for d, size in enumerate(X.shape) if d in pooled)
checks:
  - that: all(-X.ndim <= a < X.ndim for a in axes)
    message: an axis is out of range
outputs:
  Y:
    doc: The result.
    dtype: T
    shape: X.shape
compute: |
  total = zeros(kept, Sum)
  total += X
  squares = zeros(kept, Sum)
  squares += (X - total / n) ** 2
  Y = (X - total / n) / (sqrt(squares / n) + epsilon)
examples:
  - inputs:
      X: {dtype: float32, data: [[1, 30], [5, 10]]}
    attrs: {axes: [0]}
    outputs:
      Y: [[-1, 1], [1, -1]]
