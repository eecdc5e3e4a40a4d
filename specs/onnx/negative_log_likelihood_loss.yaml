op: NegativeLogLikelihoodLoss
doc: Minus the log probability of each sample's class, weighted by class.
extends: _class_loss.yaml
inputs:
  input:
    doc: Log probabilities, with the classes second.
    dtype: T
    shape: (batch, classes, *space)
  target:
    doc: The right class of each sample, or `ignore_index`.
    dtype: I
    shape: (batch, *space)
  weight:
    doc: The weight of each class. 1 if absent.
    dtype: T
    shape: [classes]
    optional: true
outputs:
  loss:
    doc: The loss of each sample, or their sum or mean.
    dtype: T
    shape: loss_shape
compute: |
  x = reshape(input, (batch, classes, cells))
  label = reshape(target, (batch * cells,))
  shares = [0 if ignored(label[s]) else 1 if weight is None else weight[label[s]]
            for s in range(batch * cells)]
  losses = [0 if ignored(label[s]) else -x[s // cells, label[s], s % cells] * shares[s]
            for s in range(batch * cells)]
  reduce_losses(loss, losses, shares)
examples:
  - doc: The losses 1 and 4 have the weights 3 and 1.
    inputs:
      input: {dtype: float32, data: [[-1, -2], [-3, -4], [-5, -6]]}
      target: {dtype: int64, data: [0, 1, -100]}
      weight: {dtype: float32, data: [3, 1]}
    attrs: {ignore_index: -100}
    outputs:
      loss: 1.75
  - doc: There is no class 2 among two.
    inputs:
      input: {dtype: float32, data: [[-1, -2]]}
      target: {dtype: int64, data: [2]}
    error: IndexError
