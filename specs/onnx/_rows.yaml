# For an op that copies row by row, where a row spans the dimensions from `last` on. The spec
# defines `last`, and `source(d, k)`: the position along dimension `d` of the input that position
# `k` of the output comes from.
functions: |
  def as_rows(dims):
      return prod(dims[:last]), prod(dims[last:])

  def source_row(row, input_shape, output_shape):
      at, stride = 0, 1
      for d in range(last - 1, -1, -1):
          at += source(d, row % output_shape[d]) * stride
          stride *= input_shape[d]
          row //= output_shape[d]
      return at
