op: RMSNormalization
doc: Divides `X` by its root mean square over the dimensions from `axis` on, then scales it.
dtypes:
  - {T: float, V: T}
  - {T: [float16, bfloat16], V: float32}
  - {T: float32, V: [float16, bfloat16]}
  - {T: float, V: float, infer_only: true}
attrs:
  axis:
    doc: The first dimension to normalise over. A negative one counts from the end.
    type: int
    default: -1
  epsilon:
    doc: Added to the mean square.
    type: float
    default: 1e-5
  stash_type:
    doc: The least precision of the mean square.
    type: dtype
    values: [float32]
    default: float32
inputs:
  X:
    doc: The values to normalise.
    dtype: T
    shape: (*outer, *inner)
    axis: axis
  scale:
    doc: Multiplies the normalised values. It must broadcast to `X`.
    dtype: V
checks:
  - len(inner) > 0
  - broadcast(X.shape, scale.shape) == X.shape
outputs:
  Y:
    doc: The result.
    dtype: V
    shape: X.shape
compute: |
  gain = broadcast_to(scale, X.shape)
  for o in ndindex(outer):
      inv = 1 / sqrt(sum(X[*o, *i] ** 2 for i in ndindex(inner)) / prod(inner) + epsilon)
      for i in ndindex(inner):
          Y[*o, *i] = X[*o, *i] * inv * gain[*o, *i]
examples:
  - doc: The mean square is 25.
    inputs:
      X: {dtype: float32, data: [[1, -7]]}
      scale: {dtype: float32, data: [1, 10]}
    attrs: {epsilon: 0}
    outputs:
      Y: [[0.2, -14]]
