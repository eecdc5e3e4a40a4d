op: Gemm
doc: "`alpha * A @ B + beta * C`, with either factor transposed first if asked."
dtypes:
  T: [float, int32, int64, uint32, uint64]
attrs:
  alpha:
    doc: Multiplies the product. Unless it and `beta` are 1, integers are scaled in float64 and truncated.
    type: float
    default: 1.0
  beta:
    doc: Multiplies `C`. At 0, `C` is not read, so a NaN in it does no harm.
    type: float
    default: 1.0
  transA:
    doc: Swap the last two dimensions of `A`. A vector stays as it is.
    type: bool
    default: false
  transB:
    doc: Transpose `B`.
    type: bool
    default: false
inputs:
  A:
    doc: The left factor, a vector, a matrix or a stack of matrices.
    dtype: T
    shape: (*lead, last)
  B:
    doc: The right factor, one matrix for the whole of `A`.
    dtype: T
    shape: (b_rows, b_columns)
  C:
    doc: The addend. It must broadcast to `Y`.
    dtype: T
    optional: true
let:
  swapped: transA and len(lead) > 0
  rows: (*lead[:-1], last) if swapped else lead
  depth: b_columns if transB else b_rows
  n: b_rows if transB else b_columns
checks:
  - that: depth == (lead[-1] if swapped else last)
    message: once transposed, A must have as many columns as B has rows
  - that: C is None or broadcast((*rows, n), C.shape) == (*rows, n)
    message: C must broadcast to the shape of the product
outputs:
  Y:
    doc: The result.
    dtype: T
    shape: (*rows, n)
compute: |
  # Unless it is transposed, a stack of matrices is one tall matrix.
  stack = prod(rows[:-1]) if swapped else 1
  m = last if swapped else prod(rows)
  a = (transpose(reshape(A, (stack, depth, m)), (0, 2, 1)) if swapped
       else reshape(A, (stack, m, depth)))
  b = transpose(B) if transB else B
  y = reshape(Y, (stack, m, n))
  if C is not None and beta != 0:
      Y = C
  for s in range(stack):
      for i in range(m):
          for j in range(n):
              product = sum(a[s, i, k] * b[k, j] for k in range(depth))
              if alpha == 1 and beta == 1:
                  y[s, i, j] = product + y[s, i, j]
              else:
                  y[s, i, j] = alpha * product + beta * y[s, i, j]
examples:
  - inputs:
      A: {dtype: float32, data: [[1, 2], [3, 4]]}
      B: {dtype: float32, data: [[1, 0], [1, 1], [0, 2]]}
      C: {dtype: float32, data: [10, 20, 30]}
    attrs: {alpha: 2, beta: 0.5, transB: true}
    outputs:
      Y: [[7, 16, 23], [11, 24, 31]]
