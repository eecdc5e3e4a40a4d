op: ScatterElements
doc: Copies `data`, then sends each element of `updates` to the position along `axis` that `indices` gives for it.
extends: [_elements.yaml, _scatter.yaml]
inputs:
  updates:
    doc: One value for each element of `indices`.
    dtype: T
    shape: (*rows, count, *columns)
let:
  slots: prod(data.shape)
  pieces: prod(indices.shape)
  width: 1
functions: |
  def find_slots(slot):
      row, column = corner(rows, outer), corner(columns, inner)
      picks = reshape(indices, flat)
      for o in range(flat[0]):
          for k in range(count):
              for i in range(flat[2]):
                  at = row[o] * n + wrap(picks[o, k, i], n)
                  reshape(slot, flat)[o, k, i] = at * prod(inner) + column[i]
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 2, 3], [4, 5, 6]]}
      indices: {dtype: int64, data: [[2], [-3]]}
      updates: {dtype: float32, data: [[10], [20]]}
    attrs: {axis: 1}
    outputs:
      output: [[1, 2, 10], [20, 5, 6]]
  - doc: The sum of 100, 101 and 104 does not fit int8, but their mean does.
    inputs:
      data: {dtype: int8, data: [100, -1, 7]}
      indices: {dtype: int32, data: [0, 0, 1]}
      updates: {dtype: int8, data: [101, 104, -2]}
    attrs: {reduction: mean}
    outputs:
      output: [101, -2, 7]
