op: Transpose
doc: Reorders the dimensions of `data`.
dtypes:
  T: any
attrs:
  perm:
    doc: For each dimension of the result, the dimension of `data` that it comes from. If absent, the order is reversed.
    type: ints
    default: null
inputs:
  data:
    doc: The tensor to transpose.
    dtype: T
let:
  order: tuple(reversed(range(data.ndim))) if perm is None else perm
checks:
  - that: perm is None or (len(perm) == data.ndim and all(d in perm for d in range(len(perm))))
    message: perm must name each dimension of data once
outputs:
  transposed:
    doc: The same elements, with their subscripts reordered.
    dtype: T
    shape: tuple(data.shape[d] for d in order)
compute: transposed = transpose(data, order)
examples:
  - inputs:
      data: {dtype: int32, data: [[1, 2, 3], [4, 5, 6]]}
    outputs:
      transposed: [[1, 4], [2, 5], [3, 6]]
  - inputs:
      data: {dtype: int32, data: [[[1, 2, 3], [4, 5, 6]]]}
    attrs: {perm: [1, 2, 0]}
    outputs:
      transposed: [[[1], [2], [3]], [[4], [5], [6]]]
