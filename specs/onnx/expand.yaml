op: Expand
doc: Broadcasts `input` against `shape`.
dtypes:
  T: any
inputs:
  input:
    doc: The tensor to repeat.
    dtype: T
  shape:
    doc: The shape to broadcast against. A 1 keeps the dimension of `input`.
    dtype: int64
    shape: [_]
    value_dependent: true
checks:
  - that: all(shape >= 0)
    message: a dimension in shape is negative
outputs:
  output:
    doc: The elements of `input`, repeated along its new dimensions and those of size 1.
    dtype: T
    shape: broadcast(input.shape, shape)
compute: output = broadcast_to(input, output.shape)
examples:
  - inputs:
      input: {dtype: int32, data: [[1], [2]]}
      shape: {dtype: int64, data: [1, 3]}
    outputs:
      output: [[1, 1, 1], [2, 2, 2]]
