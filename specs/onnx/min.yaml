op: Min
doc: The smallest of several tensors, element by element.
extends: _variadic.yaml
dtypes:
  T: [integer, float]
outputs:
  min:
    doc: The smallest values, or NaN where any is NaN.
    dtype: T
    shape: common
compute: |
  min = minimum(data_0[0], data_0[len(data_0) - 1])
  for k in range(1, len(data_0) - 1):
      min = minimum(min, data_0[k])
examples:
  - inputs:
      data_0:
        - {dtype: float32, data: [1, 5, nan]}
        - {dtype: float32, data: [3, 4, 0]}
        - {dtype: float32, data: 2}
    outputs:
      min: [1, 2, nan]
