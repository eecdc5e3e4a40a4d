op: LayerNormalizationGrad
doc: The gradients of a layer normalisation. It finds the mean and the variance again.
dtypes:
  T: float
attrs:
  axis:
    doc: The first dimension that was standardised over. A negative one counts from the end.
    type: int
    default: -1
  epsilon:
    doc: Added to the variance.
    type: float
    default: 1e-5
inputs:
  x:
    doc: The values that were standardised.
    dtype: T
    shape: (*outer, *inner)
    axis: axis
  scale:
    doc: What multiplied them. It must broadcast to `x`.
    dtype: T
  bias:
    doc: What was added last. Only its shape matters.
    dtype: T
    optional: true
  dy:
    doc: The gradient of the result.
    dtype: T
    shape: (*outer, *inner)
checks:
  - len(inner) > 0
  - broadcast(x.shape, scale.shape) == x.shape
  - bias is None or broadcast(x.shape, bias.shape) == x.shape
outputs:
  dx:
    doc: The gradient of `x`.
    dtype: T
    shape: x.shape
  dscale:
    doc: The gradient of `scale`.
    dtype: T
    shape: scale.shape
  dbias:
    doc: The gradient of `bias`, or a zero if there is none.
    dtype: T
    shape: () if bias is None else bias.shape
compute: |
  gain = broadcast_to(scale, x.shape)
  n = prod(inner)
  kept = (*outer, *(1 for d in inner))
  means, invs = zeros(outer, float64), zeros(outer, float64)
  for o in ndindex(outer):
      mean = sum(x[*o, *i] for i in ndindex(inner)) / n
      inv = 1 / sqrt(sum((x[*o, *i] - mean) ** 2 for i in ndindex(inner)) / n + epsilon)
      shift = sum(dy[*o, *i] * gain[*o, *i] for i in ndindex(inner)) / n
      tilt = sum(dy[*o, *i] * gain[*o, *i] * (x[*o, *i] - mean) for i in ndindex(inner)) / n * inv
      for i in ndindex(inner):
          dx[*o, *i] = (dy[*o, *i] * gain[*o, *i] - shift - (x[*o, *i] - mean) * inv * tilt) * inv
      means[*o] = mean
      invs[*o] = inv
  dscale += dy * (x - reshape(means, kept)) * reshape(invs, kept)
  if bias is not None:
      dbias += dy
examples:
  - inputs:
      x: {dtype: float32, data: [[0, 1, 2]]}
      scale: {dtype: float32, data: [1, 1, 1]}
      bias: {dtype: float32, data: [0, 0, 0]}
      dy: {dtype: float32, data: [[1, 0, 0]]}
    attrs: {epsilon: 0}
    outputs:
      dx: [[0.204124, -0.408248, 0.204124]]
      dscale: [-1.224745, 0, 0]
      dbias: [1, 0, 0]
