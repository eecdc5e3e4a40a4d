op: BatchNormalization
doc: Standardises each channel by given statistics, or in training by those of the batch, then scales and shifts it.
dtypes:
  - {T: float, T1: T, T2: T}
  - {T: [float16, bfloat16], T1: T, T2: float32}
  - {T: [float16, bfloat16], T1: float32, T2: float32}
  - {T: float, T1: float, T2: float, infer_only: true}
attrs:
  epsilon:
    doc: Added to the variance.
    type: float
    default: 1e-5
  momentum:
    doc: The share of the old statistics in the running ones.
    type: float
    default: 0.9
  training_mode:
    doc: Use the mean and the population variance of the batch.
    type: bool
    default: false
inputs:
  X:
    doc: The values, with the channels second. A vector is one channel.
    dtype: T
    shape: (batch, *rest)
  scale:
    doc: The factor of each channel.
    dtype: T1
    shape: [channels]
  B:
    doc: The bias of each channel.
    dtype: T1
    shape: [channels]
  input_mean:
    doc: The mean of each channel so far.
    dtype: T2
    shape: [channels]
  input_var:
    doc: The variance of each channel so far.
    dtype: T2
    shape: [channels]
checks:
  - that: channels == (*rest, 1)[0]
    message: the second dimension of X must be the number of channels
outputs:
  Y:
    doc: The result.
    dtype: T
    shape: X.shape
  running_mean:
    doc: "`input_mean`, moved towards that of the batch in training."
    dtype: T2
    shape: [channels]
    optional: true
  running_var:
    doc: "`input_var`, moved towards that of the batch in training."
    dtype: T2
    shape: [channels]
    optional: true
compute: |
  def blend(old, new):
      return old * momentum + new * (1 - momentum) if training_mode else old

  cells = prod(rest[1:])
  n = batch * cells
  x = reshape(X, (batch, channels, cells))
  y = reshape(Y, (batch, channels, cells))
  for c in range(channels):
      mean = (sum(x[b, c, i] for b in range(batch) for i in range(cells)) / n
              if training_mode else input_mean[c])
      variance = (sum((x[b, c, i] - mean) ** 2 for b in range(batch) for i in range(cells)) / n
                  if training_mode else input_var[c])
      gain = scale[c] / sqrt(variance + epsilon)
      for b in range(batch):
          for i in range(cells):
              y[b, c, i] = (x[b, c, i] - mean) * gain + B[c]
      if running_mean is not None:
          running_mean[c] = blend(input_mean[c], mean)
      if running_var is not None:
          running_var[c] = blend(input_var[c], variance)
examples:
  - doc: The batch has mean 3 and variance 4.
    inputs:
      X: {dtype: float32, data: [[1], [5]]}
      scale: {dtype: float32, data: [2]}
      B: {dtype: float32, data: [10]}
      input_mean: {dtype: float32, data: [0]}
      input_var: {dtype: float32, data: [1]}
    attrs: {epsilon: 0, training_mode: true}
    outputs:
      Y: [[8], [12]]
      running_mean: [0.3]
      running_var: [1.3]
