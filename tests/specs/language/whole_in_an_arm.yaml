op: WholeInAnArm
doc: What an arm reduces or rearranges keeps its own shape, whatever that of the condition.
inputs:
  x: {dtype: int64, shape: [m, n]}
  w: {dtype: int64, shape: [n]}
  picks: {dtype: int64, shape: [m], index_into: n}
outputs:
  gathered: {dtype: int64, shape: x.shape}
  summed: {dtype: int64, shape: x.shape}
  called: {dtype: int64, shape: x.shape}
compute: |
  def total(a):
      quotients = 60 // (a | 1)
      return sum(quotients)

  gathered = w[picks][:, None] if x > 0 else 0
  summed = sum(60 // (w | 1)) if x > 0 else 0
  called = total(w) if x > 0 else 0
examples:
  - inputs:
      x: [[1, 0, 1], [0, 1, 1]]
      w: [1, 3, 5]
      picks: [2, 1]
    outputs:
      gathered: [[5, 0, 5], [0, 3, 3]]
      summed: [[92, 0, 92], [0, 92, 92]]
      called: [[92, 0, 92], [0, 92, 92]]
