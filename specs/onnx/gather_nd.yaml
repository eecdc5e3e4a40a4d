op: GatherND
doc: Picks the elements or slices of `data` that the rows of `indices` point to.
dtypes:
  T: any
  I: [int32, int64]
attrs:
  batch_dims:
    doc: How many leading dimensions `data` and `indices` share. A row picks within its own batch.
    type: int
    default: 0
inputs:
  data:
    doc: The tensor to pick from.
    dtype: T
    shape: (*batch, *dims)
    axis: batch_dims
  indices:
    doc: Each row holds subscripts for the dimensions after the batch. A negative one counts from the end.
    dtype: I
    shape: (*batch, *picks, depth)
let:
  inner: dims[depth:]
checks:
  - batch_dims >= 0
  - that: 1 <= depth <= len(dims)
    message: a row of indices needs at least one subscript, and at most one for each dimension after the batch
outputs:
  output:
    doc: One slice for each row of `indices`.
    dtype: T
    shape: (*batch, *picks, *inner)
compute: |
  slices = reshape(data, (*batch, prod(dims[:depth]), *inner))
  for b in ndindex(batch):
      for p in ndindex(picks):
          at = 0
          for d in range(depth):
              at = at * dims[d] + wrap(indices[*b, *p, d], dims[d])
          for i in ndindex(inner):
              output[*b, *p, *i] = slices[*b, at, *i]
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 2, 3], [4, 5, 6]]}
      indices: {dtype: int64, data: [[1, 0], [0, -1]]}
    outputs:
      output: [4, 3]
  - inputs:
      data: {dtype: float32, data: [[1, 2, 3], [4, 5, 6]]}
      indices: {dtype: int64, data: [[2], [0]]}
    attrs: {batch_dims: 1}
    outputs:
      output: [3, 4]
