op: Slice
doc: Takes an evenly spaced run of positions along each of `axes`. Bounds that lie outside the tensor are clamped to it.
extends: _axes.yaml
dtypes:
  T: any
  I: [int32, int64]
inputs:
  data:
    doc: The tensor to slice.
    dtype: T
  starts:
    doc: The first position of each run. A negative one counts from the end.
    dtype: I
    shape: [count]
    value_dependent: true
  ends:
    doc: The position that each run stops short of. A negative one counts from the end.
    dtype: I
    shape: [count]
    value_dependent: true
  axes:
    doc: The dimensions to slice, or the leading ones if absent. A negative one counts from the end.
    dtype: I
    shape: [count]
    optional: true
    value_dependent: true
  steps:
    doc: The spacing of each run, 1 if absent. A negative one runs backwards.
    dtype: I
    shape: [count]
    optional: true
    value_dependent: true
functions: |
  def clamped(position, size, low, high):
      return min(max(position + size if position < 0 else position, low), high)

  def first_of(start, size, by):
      return clamped(start, size, 0, size if by > 0 else size - 1)

  def length_of(start, end, size, by):
      if start == 0 and end == 9223372036854775807 and by == 1:
          # The usual way to ask for a whole dimension. Saying so keeps its symbol.
          return size
      stop = clamped(end, size, 0, size) if by > 0 else clamped(end, size, -1, size - 1)
      return max(ceil_div(stop - first_of(start, size, by), by), 0)
let:
  named: tuple(range(count)) if axes is None else tuple(wrap(a, data.ndim) for a in axes)
  spacing: tuple(1 if steps is None else steps[j] for j in range(count))
  sizes: tuple(data.shape[d] for d in named)
  firsts: tuple(first_of(starts[j], sizes[j], spacing[j]) for j in range(count))
  lengths: tuple(length_of(starts[j], ends[j], sizes[j], spacing[j]) for j in range(count))
  # The same, for every dimension of `data`.
  first: tuple(along(d, firsts, 0) for d in range(data.ndim))
  step: tuple(along(d, spacing, 1) for d in range(data.ndim))
  sliced: tuple(along(d, lengths, size) for d, size in enumerate(data.shape))
checks:
  - that: count <= data.ndim and are_distinct(named)
    message: each dimension of data may be sliced at most once
  - that: all(by != 0 for by in spacing)
    message: a step is 0
outputs:
  output:
    doc: The elements at those positions.
    dtype: T
    shape: sliced
compute: output = window(data, first, sliced, step)
examples:
  - inputs:
      data: {dtype: int32, data: [[1, 2, 3, 4], [5, 6, 7, 8]]}
      starts: {dtype: int64, data: [1, 1]}
      ends: {dtype: int64, data: [1000, -1]}
    outputs:
      output: [[6, 7]]
  - inputs:
      data: {dtype: int32, data: [[1, 2, 3, 4], [5, 6, 7, 8]]}
      starts: {dtype: int64, data: [-1]}
      ends: {dtype: int64, data: [-9223372036854775808]}
      axes: {dtype: int64, data: [1]}
      steps: {dtype: int64, data: [-2]}
    outputs:
      output: [[4, 2], [8, 6]]
