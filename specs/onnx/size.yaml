op: Size
doc: The number of elements in `data`.
dtypes:
  T: any
inputs:
  data:
    doc: Its values do not matter.
    dtype: T
outputs:
  size:
    doc: The number.
    dtype: int64
    shape: []
compute: size = prod(data.shape)
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 2, 3], [4, 5, 6]]}
    outputs:
      size: 6
