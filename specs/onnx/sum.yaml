op: Sum
doc: Adds several tensors, element by element.
extends: _variadic.yaml
dtypes:
  T: float
outputs:
  sum:
    doc: The sums.
    dtype: T
    shape: common
compute: |
  for x in data_0:
      sum += x
examples:
  - inputs:
      data_0:
        - {dtype: float32, data: [1, 2]}
        - {dtype: float32, data: [10, 20]}
        - {dtype: float32, data: 100}
    outputs:
      sum: [111, 122]
