op: MatMul
doc: The matrix product, as NumPy's `matmul`. Dimensions before the last two are stacks, and broadcast.
extends: _matrix_product.yaml
dtypes:
  T: [float, int32, int64, uint32, uint64]
inputs:
  A:
    doc: The left matrices. A vector acts as one row, and that dimension is left out of `Y`.
    dtype: T
    shape: (*a_lead, depth)
  B:
    doc: The right matrices. A vector acts as one column, and that dimension is left out of `Y`.
    dtype: T
    shape: (*b_stack, depth, *columns)
    axis: -2 if B.ndim > 1 else 0
outputs:
  Y:
    doc: The products.
    dtype: T
    shape: product_shape
compute: |
  a = broadcast_to(reshape(A, (*a_lead[:-1], m, depth)), (*stack, m, depth))
  b = broadcast_to(reshape(B, (*b_stack, depth, n)), (*stack, depth, n))
  y = reshape(Y, (*stack, m, n))
  for s in ndindex(stack):
      for i in range(m):
          for j in range(n):
              y[*s, i, j] = sum(a[*s, i, k] * b[*s, k, j] for k in range(depth))
examples:
  - inputs:
      A: {dtype: float32, data: [[1, 2], [3, 4]]}
      B: {dtype: float32, data: [[5, 6], [7, 8]]}
    outputs:
      Y: [[19, 22], [43, 50]]
  - doc: A stack of two matrices times one vector.
    inputs:
      A: {dtype: int32, data: [[[1, 2]], [[3, 4]]]}
      B: {dtype: int32, data: [10, 1]}
    outputs:
      Y: [[12], [34]]
