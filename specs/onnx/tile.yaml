op: Tile
doc: Lays copies of `input` side by side along every dimension.
extends: _rows.yaml
dtypes:
  T: any
inputs:
  input:
    doc: The tensor to repeat.
    dtype: T
  repeats:
    doc: How many copies to make along each dimension.
    dtype: int64
    shape: [input.ndim]
    value_dependent: true
let:
  last: max((d for d, times in enumerate(repeats) if times != 1), default=0)
checks:
  - that: all(repeats >= 0)
    message: a count in repeats is negative
outputs:
  output:
    doc: The copies.
    dtype: T
    shape: tuple(size * repeats[d] for d, size in enumerate(input.shape))
functions: |
  def source(d, k):
      return k % input.shape[d]
compute: |
  x = reshape(input, as_rows(input.shape))
  y = reshape(output, as_rows(output.shape))
  n = x.shape[1]
  if n > 0:
      for r in range(len(y)):
          row = source_row(r, input.shape, output.shape)
          for copy in range(y.shape[1] // n):
              for k in range(n):
                  y[r, copy * n + k] = x[row, k]
examples:
  - inputs:
      input: {dtype: int32, data: [[1, 2], [3, 4]]}
      repeats: {dtype: int64, data: [2, 2]}
    outputs:
      output: [[1, 2, 1, 2], [3, 4, 3, 4], [1, 2, 1, 2], [3, 4, 3, 4]]
