op: Max
doc: The largest of several tensors, element by element.
extends: _variadic.yaml
dtypes:
  T: [integer, float]
outputs:
  max:
    doc: The largest values, or NaN where any is NaN.
    dtype: T
    shape: common
compute: |
  max = maximum(data_0[0], data_0[len(data_0) - 1])
  for k in range(1, len(data_0) - 1):
      max = maximum(max, data_0[k])
examples:
  - inputs:
      data_0:
        - {dtype: float32, data: [1, 5, nan]}
        - {dtype: float32, data: [3, 4, 0]}
        - {dtype: float32, data: 2}
    outputs:
      max: [3, 5, nan]
