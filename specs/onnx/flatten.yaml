op: Flatten
doc: Reshapes `input` into a matrix.
dtypes:
  T: any
attrs:
  axis:
    doc: The dimensions before this one make the rows, and the rest the columns. A negative one counts from the end.
    type: int
    default: 1
inputs:
  input:
    doc: The tensor to flatten.
    dtype: T
    shape: (*outer, *inner)
    axis: axis
outputs:
  output:
    doc: The elements of `input`, in the same row-major order.
    dtype: T
    shape: (prod(outer), prod(inner))
compute: output = reshape(input, output.shape)
examples:
  - inputs:
      input: {dtype: int32, data: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]}
    outputs:
      output: [[1, 2, 3, 4], [5, 6, 7, 8]]
