op: SoftmaxCrossEntropyLoss
doc: The cross entropy of `softmax(scores)` against class numbers, weighted by class.
extends: _class_loss.yaml
inputs:
  scores:
    doc: Unnormalised log probabilities, with the classes second.
    dtype: T
    shape: (batch, classes, *space)
  labels:
    doc: The right class of each sample, or `ignore_index`.
    dtype: I
    shape: (batch, *space)
  weights:
    doc: The weight of each class. 1 if absent.
    dtype: T
    shape: [classes]
    optional: true
outputs:
  output:
    doc: The loss of each sample, or their sum or mean.
    dtype: T
    shape: loss_shape
  log_prob:
    doc: The log of the softmax.
    dtype: T
    shape: (batch, classes, *space)
    optional: true
compute: |
  x = reshape(scores, (batch, classes, cells))
  label = reshape(labels, (batch * cells,))

  def normaliser(b, i):
      # The peak's own 1 stays out of the sum, or it would swallow a tiny loss.
      peak = max(x[b, c, i] for c in range(classes))
      ties = sum(x[b, c, i] == peak for c in range(classes))
      rest = sum(where(x[b, c, i] == peak, 0, exp(x[b, c, i] - peak)) for c in range(classes))
      return peak, log1p(rest + (ties - 1))

  def surprise(b, i, right):
      peak, log_total = normaliser(b, i)
      return log_total - (x[b, right, i] - peak)

  shares = [0 if ignored(label[s]) else 1 if weights is None else weights[label[s]]
            for s in range(batch * cells)]
  losses = [0 if ignored(label[s]) else surprise(s // cells, s % cells, label[s]) * shares[s]
            for s in range(batch * cells)]
  reduce_losses(output, losses, shares)
  if log_prob is not None:
      logs = reshape(log_prob, (batch, classes, cells))
      for b in range(batch):
          for i in range(cells):
              peak, log_total = normaliser(b, i)
              for c in range(classes):
                  logs[b, c, i] = x[b, c, i] - peak - log_total
examples:
  - doc: The losses are `log(2)` and `log(1 + exp(-2))`.
    inputs:
      scores: {dtype: float32, data: [[0, 0], [1, 3]]}
      labels: {dtype: int64, data: [0, 1]}
    outputs:
      output: 0.410038
      log_prob: [[-0.693147, -0.693147], [-2.126928, -0.126928]]
  - doc: A negative label does not count from the end.
    inputs:
      scores: {dtype: float32, data: [[1, 2, 3]]}
      labels: {dtype: int64, data: [-1]}
    error: IndexError
