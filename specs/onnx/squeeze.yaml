op: Squeeze
doc: Removes dimensions of size 1.
dtypes:
  T: any
inputs:
  data:
    doc: The tensor to reshape.
    dtype: T
  axes:
    doc: The dimensions to remove, or all those of size 1 if absent. A negative one counts from the end.
    dtype: int64
    shape: [_]
    optional: true
    value_dependent: true
let:
  dropped: >-
    tuple(d for d, size in enumerate(data.shape) if size == 1) if axes is None
    else tuple(wrap(a, data.ndim) for a in axes)
  # For each dimension of the result, the one of `data` that it comes from.
  kept: tuple(d for d in range(data.ndim) if d not in dropped)
checks:
  - that: all(data.shape[d] == 1 for d in dropped)
    message: only a dimension of size 1 can be removed
  - that: all(d not in dropped[:j] for j, d in enumerate(dropped))
    message: axes names a dimension twice
outputs:
  squeezed:
    doc: The elements of `data`, in the same row-major order.
    dtype: T
    shape: tuple(data.shape[kept[j]] for j in range(data.ndim - len(dropped)))
compute: squeezed = reshape(data, squeezed.shape)
examples:
  - inputs:
      data: {dtype: int32, data: [[[1], [2]]]}
    outputs:
      squeezed: [1, 2]
  - inputs:
      data: {dtype: int32, data: [[[1], [2]]]}
      axes: {dtype: int64, data: [-1]}
    outputs:
      squeezed: [[1, 2]]
