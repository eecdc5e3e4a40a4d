op: MatMulInteger
doc: "`MatMul` on 8-bit integers less their zero points, summed in 32 bits."
extends: _integer_product.yaml
dtypes:
  T1: [int8, uint8]
  T2: [int8, uint8]
inputs:
  A:
    doc: The left matrices.
    dtype: T1
    shape: (*a_lead, depth)
  B:
    doc: The right matrices.
    dtype: T2
    shape: (*b_stack, depth, *columns)
    axis: -2 if B.ndim > 1 else 0
  a_zero_point:
    doc: The value of `A` that stands for 0, for all rows or for each. 0 if absent.
    dtype: T1
    optional: true
  b_zero_point:
    doc: The value of `B` that stands for 0, for all columns or for each. 0 if absent.
    dtype: T2
    optional: true
checks:
  - that: a_zero_point is None or fits_rows(a_zero_point.shape)
    message: a_zero_point must have one value, or one for each row of A
  - that: b_zero_point is None or fits_columns(b_zero_point.shape)
    message: b_zero_point must have one value, or one for each column of B
outputs:
  Y:
    doc: The products.
    dtype: int32
    shape: product_shape
compute: |
  left = widened(A, (*a_lead[:-1], m, depth))
  right = widened(B, (*b_stack, depth, n))
  if a_zero_point is not None:
      left[...] = left - by_row(a_zero_point)
  if b_zero_point is not None:
      right[...] = right - b_zero_point
  multiply(reshape(Y, (*stack, m, n)), left, right)
examples:
  - inputs:
      A: {dtype: uint8, data: [[0, 255], [3, 4]]}
      B: {dtype: int8, data: [[1], [100]]}
      a_zero_point: {dtype: uint8, data: [1, 2]}
    outputs:
      Y: [[25399], [201]]
