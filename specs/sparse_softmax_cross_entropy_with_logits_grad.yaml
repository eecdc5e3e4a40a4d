op: SparseSoftmaxCrossEntropyWithLogitsGrad
doc: What SparseSoftmaxCrossEntropyWithLogits gives with `is_grad`, times `dout`, in one pass.
dtypes:
  T: float
  I: [int32, int64]
inputs:
  logits:
    doc: Unnormalised log probabilities, with the classes last.
    dtype: T
    shape: (*batch, classes)
  labels:
    doc: The right class for each row.
    dtype: I
    shape: (*batch,)
    index_into: classes
  dout:
    doc: The gradient of the mean loss.
    dtype: T
    shape: (1,)
outputs:
  dlogits:
    doc: The gradient of the logits.
    dtype: T
    shape: logits.shape
compute: |
  share = dout[0] / prod(batch)
  for b in ndindex(batch):
      label = labels[*b]
      peak = max(logits[*b, c] for c in range(classes))
      weights = [exp(logits[*b, c] - peak) for c in range(classes)]
      scale = 1 / sum(weights)
      for c in range(classes):
          dlogits[*b, c] = (weights[c] * scale - (c == label)) * share
examples:
  - inputs:
      logits: {dtype: float32, data: [[0, 0], [1, 3]]}
      labels: {dtype: int32, data: [0, 1]}
      dout: {dtype: float32, data: [2]}
    outputs:
      dlogits: [[-0.5, 0.5], [0.119203, -0.119203]]
