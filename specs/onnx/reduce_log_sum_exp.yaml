op: ReduceLogSumExp
doc: Computes `log(sum(exp(data)))` over `axes`, or over every axis when none is given.
extends: _reduce_lanes.yaml
dtypes:
  T: float
compute: |
  x = reshape(transpose(data, order), (*outer, n, *inner))
  y = reshape(reduced, (*outer, *inner))
  for o in ndindex(outer):
      for i in ndindex(inner):
          # Taking the peak out first keeps every exponential at or below 1.
          peak = max(x[*o, k, *i] for k in range(n))
          shift = peak if isfinite(peak) else 0
          y[*o, *i] = shift + log(sum(exp(x[*o, k, *i] - shift) for k in range(n)))
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 2], [1000, 1000], [-inf, -inf], [0, inf]]}
      axes: {dtype: int64, data: [-1]}
    outputs:
      reduced: [[2.313262], [1000.693], [-inf], [inf]]
