op: EyeLike
doc: A matrix of the shape of `input`, with ones on one diagonal and zeros elsewhere.
dtypes:
  - {T1: [bool, integer, float], T2: T1}
  - {T1: [bool, integer, float], T2: [bool, integer, float]}
attrs:
  dtype:
    doc: The dtype of the result. If absent, that of `input`.
    type: dtype
    binds: T2
    default: null
  k:
    doc: How far above the main diagonal the ones lie. A negative one is below it.
    type: int
    default: 0
inputs:
  input:
    doc: Its values do not matter.
    dtype: T1
    shape: (rows, columns)
outputs:
  output:
    doc: The matrix.
    dtype: T2
    shape: (rows, columns)
compute: |
  for i in range(rows):
      if -i <= k < columns - i:
          output[i, i + k] = 1
examples:
  - inputs:
      input: {dtype: int32, data: [[5, 5, 5], [5, 5, 5]]}
    attrs: {k: 1}
    outputs:
      output: {dtype: int32, data: [[0, 1, 0], [0, 0, 1]]}
  - inputs:
      input: {dtype: int32, data: [[5, 5], [5, 5]]}
    attrs: {dtype: float32}
    outputs:
      output: {dtype: float32, data: [[1, 0], [0, 1]]}
