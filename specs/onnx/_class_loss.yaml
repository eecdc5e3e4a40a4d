# What the two classification losses share. An op binds `(batch, classes, *space)`.
dtypes:
  T: float
  I: [int32, int64]
attrs:
  reduction:
    doc: >-
      `none` keeps each sample's loss, and `sum` adds them. `mean` divides that sum by the total
      weight of the samples, so it is NaN when all are ignored.
    type: enum
    values: [none, sum, mean]
    default: mean
  ignore_index:
    doc: Samples with this label have no loss and no weight. It need not be a class.
    type: int
    default: null
let:
  cells: prod(space)
  loss_shape: (batch, *space) if reduction == "none" else ()
functions: |
  def ignored(label):
      return ignore_index is not None and label == ignore_index

  def reduce_losses(result, losses, shares):
      if reduction == "none":
          reshape(result, (batch * cells,))[:] = losses
      else:
          reshape(result, ())[()] = sum(losses) / sum(shares) if reduction == "mean" else sum(losses)
