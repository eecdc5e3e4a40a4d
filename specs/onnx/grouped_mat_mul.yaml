op: GroupedMatMul
doc: Multiplies each row by the matrices that are chosen for it, as in a mixture of experts.
dtypes:
  T: float
  I: [int32, int64]
attrs:
  transB:
    doc: Transpose each matrix first.
    type: bool
    default: false
inputs:
  input:
    doc: The rows.
    dtype: T
    shape: (tokens, depth)
  weights:
    doc: One matrix for each group.
    dtype: T
    shape: (groups, w_rows, w_columns)
  group_indices:
    doc: The groups chosen for each row.
    dtype: I
    shape: (tokens, choices)
    index_into: groups
  bias:
    doc: A row for each group, added to its products.
    dtype: T
    shape: (groups, n)
    optional: true
let:
  n: w_rows if transB else w_columns
checks:
  - that: depth == (w_columns if transB else w_rows)
    message: once transposed, each matrix must have as many rows as input has columns
outputs:
  output:
    doc: The product for each row and each of its choices.
    dtype: T
    shape: (tokens, choices, n)
compute: |
  w = transpose(weights, (0, 2, 1)) if transB else weights
  for t in range(tokens):
      for s in range(choices):
          g = group_indices[t, s]
          for j in range(n):
              total = sum(input[t, k] * w[g, k, j] for k in range(depth))
              output[t, s, j] = total if bias is None else total + bias[g, j]
examples:
  - inputs:
      input: {dtype: float32, data: [[1, 2], [3, 4]]}
      weights: {dtype: float32, data: [[[1], [1]], [[10], [100]]]}
      group_indices: {dtype: int64, data: [[1], [0]]}
    outputs:
      output: [[[210]], [[7]]]
