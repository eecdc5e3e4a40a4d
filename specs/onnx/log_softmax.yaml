op: LogSoftmax
doc: The logarithm of Softmax along `axis`, finite even where Softmax rounds to 0.
extends: _softmax.yaml
outputs:
  output:
    doc: The log-probabilities.
compute: |
  for o in ndindex(outer):
      for i in ndindex(inner):
          peak = max(input[*o, k, *i] for k in range(n))
          # The peak's own term, 1, stays out of the sum, where it would swamp the small ones.
          ties = sum(input[*o, k, *i] == peak for k in range(n)) - 1
          rest = sum(where(input[*o, k, *i] == peak, 0, exp(input[*o, k, *i] - peak)) for k in range(n))
          log_total = log1p(ties + rest)
          for k in range(n):
              output[*o, k, *i] = input[*o, k, *i] - peak - log_total
examples:
  - inputs:
      input: {dtype: float32, data: [[1, 2, 3], [1000, 0, -inf]]}
    outputs:
      output: [[-2.407606, -1.407606, -0.407606], [0, -1000, -inf]]
  - doc: A probability near 1 keeps its digits.
    inputs:
      input: {dtype: float32, data: [0, -20]}
    outputs:
      output: [-2.061154e-9, -20]
