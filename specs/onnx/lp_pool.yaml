op: LpPool
doc: The p-norm of a sliding window, `sum(abs(x) ** p) ** (1 / p)`.
extends: [_pool.yaml, _lp_norm.yaml]
compute: |
  for b in range(batch):
      for c in range(channels):
          for o in ndindex(out):
              first, cells = window(o)
              Y[b, c, *o] = norm([abs(X[b, c, *(first + k * dilation)]) for k in ndindex(cells)])
examples:
  - inputs:
      X: {dtype: float32, data: [[[3, -4, 5, 12]]]}
    attrs: {kernel_shape: [2], strides: [2]}
    outputs:
      Y: [[[5, 13]]]
