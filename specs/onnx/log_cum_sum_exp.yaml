op: LogCumSumExp
doc: The logarithm of the running sum of `exp(X)` along `axis`.
dtypes:
  T: float
attrs:
  axis:
    doc: The dimension to run along. A negative one counts from the end.
    type: int
    default: 0
inputs:
  X:
    doc: The logarithms of the terms.
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
outputs:
  Y:
    doc: The result so far at each element, itself included.
    dtype: T
    shape: X.shape
compute: |
  for o in ndindex(outer):
      for i in ndindex(inner):
          # The sum so far is exp(peak) * (1 + rest), and neither part can overflow.
          peak = -inf
          rest = 0.0
          for k in range(n):
              x = X[*o, k, *i]
              ratio = 1 if x == peak else exp(-abs(x - peak))
              rest = (1 + rest) * ratio if x > peak else rest + ratio
              peak = maximum(peak, x)
              Y[*o, k, *i] = peak + log1p(rest)
examples:
  - inputs:
      X: {dtype: float32, data: [-inf, 0, 0, 1000, inf]}
    outputs:
      Y: [-inf, 0, 0.6931472, 1000, inf]
