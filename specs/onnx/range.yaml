op: Range
doc: Evenly spaced numbers, from `start` up to but not including `limit`.
dtypes:
  T: [int16, int32, int64, float]
inputs:
  start:
    doc: The first number.
    dtype: T
    shape: []
    value_dependent: true
  limit:
    doc: Where to stop.
    dtype: T
    shape: []
    value_dependent: true
  delta:
    doc: The step, which may be negative.
    dtype: T
    shape: []
    value_dependent: true
let:
  n: max(ceil((limit - start) / delta), 0)
outputs:
  output:
    doc: The numbers.
    dtype: T
    shape: (n,)
compute: |
  for k in range(n):
      output[k] = start[()] + k * delta[()]
examples:
  - inputs:
      start: {dtype: int32, data: 9}
      limit: {dtype: int32, data: 1}
      delta: {dtype: int32, data: -3}
    outputs:
      output: [9, 6, 3]
