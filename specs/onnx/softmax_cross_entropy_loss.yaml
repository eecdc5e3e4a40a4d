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
  samples = batch * cells

  def score(s, c):
      return x[s // cells, c, s % cells]

  def log_total(s, peak):
      # The peak's own 1 stays out of the sum, or it would swallow a tiny loss.
      ties = sum(score(s, c) == peak for c in range(classes))
      rest = sum(where(score(s, c) == peak, 0, exp(score(s, c) - peak)) for c in range(classes))
      return log1p(rest + (ties - 1))

  peaks = [max(score(s, c) for c in range(classes)) for s in range(samples)]
  log_totals = [log_total(s, peaks[s]) for s in range(samples)]
  shares = [0 if ignored(label[s]) else 1 if weights is None else weights[label[s]]
            for s in range(samples)]
  losses = [0 if ignored(label[s]) else (log_totals[s] - (score(s, label[s]) - peaks[s])) * shares[s]
            for s in range(samples)]
  reduce_losses(output, losses, shares)
  if log_prob is not None:
      logs = reshape(log_prob, (batch, classes, cells))
      logs[...] = x - reshape(peaks, (batch, 1, cells)) - reshape(log_totals, (batch, 1, cells))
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
