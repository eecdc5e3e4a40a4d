op: Mean
doc: Averages several tensors, element by element.
extends: _variadic.yaml
dtypes:
  T: float
outputs:
  mean:
    doc: The means.
    dtype: T
    shape: common
compute: |
  for x in data_0:
      mean += x
  mean /= len(data_0)
examples:
  - inputs:
      data_0:
        - {dtype: float32, data: [1, 2]}
        - {dtype: float32, data: [5, 10]}
        - {dtype: float32, data: 3}
    outputs:
      mean: [3, 5]
