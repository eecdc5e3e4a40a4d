op: ScatterND
doc: Copies `data`, then sends `updates` to the elements or slices that the rows of `indices` point to.
extends: _scatter.yaml
inputs:
  indices:
    doc: Each row holds subscripts for the first dimensions of `data`. A negative one counts from the end.
    dtype: I
    shape: (*picks, depth)
  updates:
    doc: One element or slice for each row of `indices`.
    dtype: T
    shape: (*picks, *inner)
let:
  slots: prod(data.shape[:depth])
  pieces: prod(picks)
  width: prod(inner)
checks:
  depth:
    that: depth <= data.ndim
    message: a row of indices has more subscripts than data has dimensions
  slices:
    that: inner == data.shape[depth:]
    message: each update must have the shape of the slice that it goes to
functions: |
  def find_slots(slot):
      rows = reshape(indices, (pieces, depth))
      for p in range(pieces):
          at = 0
          for d in range(depth):
              at = at * data.shape[d] + wrap(rows[p, d], data.shape[d])
          slot[p] = at
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 2], [3, 4]]}
      indices: {dtype: int64, data: [[0, 1], [-1, 0]]}
      updates: {dtype: float32, data: [10, 20]}
    outputs:
      output: [[1, 10], [20, 4]]
  - inputs:
      data: {dtype: float32, data: [[1, 2], [3, 4]]}
      indices: {dtype: int64, data: [[1], [1]]}
      updates: {dtype: float32, data: [[10, 20], [100, 200]]}
    attrs: {reduction: add}
    outputs:
      output: [[1, 2], [113, 224]]
