op: Trilu
doc: Keeps the upper or lower triangle of each matrix, and zeroes the rest.
dtypes:
  T: any
attrs:
  upper:
    doc: Keep what lies on and above diagonal `k`, or else on and below it.
    type: bool
    default: true
inputs:
  input:
    doc: The matrices, in the last two dimensions.
    dtype: T
    shape: (*batch, rows, columns)
  k:
    doc: The diagonal that bounds the triangle. 0, the default, is the main one, and 1 lies just above it.
    dtype: int64
    shape: []
    optional: true
outputs:
  output:
    doc: The triangles.
    dtype: T
    shape: input.shape
compute: |
  diagonal = 0 if k is None else clip(k, -rows, columns)
  for b in ndindex(batch):
      for r in range(rows):
          start = max(r + diagonal, 0) if upper else 0
          stop = columns if upper else min(r + diagonal + 1, columns)
          for c in range(start, stop):
              output[*b, r, c] = input[*b, r, c]
examples:
  - inputs:
      input: {dtype: int32, data: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
    outputs:
      output: [[1, 2, 3], [0, 5, 6], [0, 0, 9]]
  - inputs:
      input: {dtype: int32, data: [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}
      k: {dtype: int64, data: -1}
    attrs: {upper: false}
    outputs:
      output: [[0, 0, 0], [4, 0, 0], [7, 8, 0]]
