# For an op that reads every channel at a position which it has to compute. With the channels last,
# one position serves a whole row of them. Both tensors have the batch first.
functions: |
  def move_channels_last(target, source):
      cells = prod(source.shape[2:])
      turned = transpose(reshape(source, (batch, channels, cells)), (0, 2, 1))
      reshape(target, (batch, cells, channels))[...] = turned
