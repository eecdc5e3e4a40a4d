op: GlobalLpPool
doc: The p-norm of each channel over all spatial dimensions.
extends: [_global_pool.yaml, _lp_norm.yaml]
functions: |
  def pool(b, c):
      return norm([abs(X[b, c, *i]) for i in ndindex(space)])
examples:
  - doc: The squares of the second channel would overflow.
    inputs:
      X: {dtype: float32, data: [[[3, -4], [3e30, 4e30]]]}
    outputs:
      Y: [[[5], [5e30]]]
