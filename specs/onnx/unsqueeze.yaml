op: Unsqueeze
doc: Inserts dimensions of size 1.
dtypes:
  T: any
inputs:
  data:
    doc: The tensor to reshape.
    dtype: T
  axes:
    doc: Where the new dimensions stand in the result. A negative one counts from the result's end.
    dtype: int64
    shape: [count]
    value_dependent: true
let:
  rank: data.ndim + count
  added: tuple(wrap(a, rank) for a in axes)
checks:
  - that: all(d not in added[:j] for j, d in enumerate(added))
    message: axes names a dimension twice
outputs:
  expanded:
    doc: The elements of `data`, in the same row-major order.
    dtype: T
    shape: tuple(1 if d in added else data.shape[d - sum(added < d)] for d in range(rank))
compute: expanded = reshape(data, expanded.shape)
examples:
  - inputs:
      data: {dtype: int32, data: [1, 2]}
      axes: {dtype: int64, data: [-1, 0]}
    outputs:
      expanded: [[[1], [2]]]
