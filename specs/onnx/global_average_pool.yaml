op: GlobalAveragePool
doc: The mean of each channel over all spatial dimensions.
extends: _global_pool.yaml
functions: |
  def pool(b, c):
      return sum(X[b, c, *i] for i in ndindex(space)) / prod(space)
examples:
  - inputs:
      X: {dtype: float32, data: [[[1, 2, 6], [0, 0, -3]]]}
    outputs:
      Y: [[[3], [-1]]]
