op: GlobalMaxPool
doc: The largest value of each channel over all spatial dimensions. A NaN wins.
extends: _global_pool.yaml
functions: |
  def pool(b, c):
      return max(X[b, c, *i] for i in ndindex(space))
examples:
  - inputs:
      X: {dtype: float32, data: [[[1, 6, 2], [-5, -4, -3]]]}
    outputs:
      Y: [[[6], [-3]]]
