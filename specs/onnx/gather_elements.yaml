op: GatherElements
doc: Picks one element along `axis` for each element of `indices`.
extends: _elements.yaml
dtypes:
  T: any
  I: [int32, int64]
inputs:
  data:
    doc: The tensor to pick from.
outputs:
  output:
    doc: The picked elements.
    dtype: T
    shape: indices.shape
compute: |
  x = reshape(data, (prod(outer), n, prod(inner)))
  picks = reshape(indices, flat)
  y = reshape(output, flat)
  row, column = corner(rows, outer), corner(columns, inner)
  for o in range(flat[0]):
      for k in range(count):
          for i in range(flat[2]):
              y[o, k, i] = x[row[o], wrap(picks[o, k, i], n), column[i]]
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 2, 3], [4, 5, 6]]}
      indices: {dtype: int64, data: [[2, 0], [1, -1]]}
    attrs: {axis: 1}
    outputs:
      output: [[3, 1], [5, 6]]
  - inputs:
      data: {dtype: float32, data: [1, 2]}
      indices: {dtype: int64, data: [2]}
    error: IndexError
