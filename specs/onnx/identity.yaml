op: Identity
doc: A copy of `input`.
dtypes:
  T: any
inputs:
  input:
    doc: The tensor to copy.
    dtype: T
outputs:
  output:
    doc: The copy.
    dtype: T
    shape: input.shape
compute: output = input
examples:
  - inputs:
      input: {dtype: int32, data: [1, 2, 3]}
    outputs:
      output: [1, 2, 3]
