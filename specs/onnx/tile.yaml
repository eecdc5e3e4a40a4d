op: Tile
doc: Lays copies of `input` side by side along every dimension.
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
  outer: input.shape[:-1]
  tiled: outer * repeats[:-1]
  # A scalar counts as one row of one element.
  n: prod(input.shape[-1:])
  copies: prod(repeats[-1:])
checks:
  - that: all(repeats >= 0)
    message: a count in repeats is negative
outputs:
  output:
    doc: The copies.
    dtype: T
    shape: tuple(size if times == 1 else size * times for size, times in zip(input.shape, repeats))
compute: |
  x = reshape(input, (*outer, n))
  y = reshape(output, (*tiled, copies * n))
  for o in ndindex(tiled):
      row = o % outer
      for c in range(copies):
          for k in range(n):
              y[*o, c * n + k] = x[*row, k]
examples:
  - inputs:
      input: {dtype: int32, data: [[1, 2], [3, 4]]}
      repeats: {dtype: int64, data: [2, 2]}
    outputs:
      output: [[1, 2, 1, 2], [3, 4, 3, 4], [1, 2, 1, 2], [3, 4, 3, 4]]
