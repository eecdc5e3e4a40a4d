# A matrix product of 8-bit integers, with parameters for each row on the left or column on the right.
extends: _matrix_product.yaml
functions: |
  def fits_rows(shape):
      return shape == (m,) or broadcast(shape, (*a_lead[:-1], m, 1)) == (*a_lead[:-1], m, 1)

  def fits_columns(shape):
      return broadcast(shape, (*b_stack, 1, n)) == (*b_stack, 1, n)

  def of_row(values, s, i):
      column = (*values.shape, 1) if values.ndim == 1 else values.shape
      return broadcast_to(reshape(values, column), (*stack, m, 1))[*s, i, 0]

  def of_column(values, s, j):
      return broadcast_to(values, (*stack, 1, n))[*s, 0, j]

  def dot(left, left_zero, right, right_zero, s, i, j):
      p = broadcast_to(reshape(left, (*a_lead[:-1], m, depth)), (*stack, m, depth))
      q = broadcast_to(reshape(right, (*b_stack, depth, n)), (*stack, depth, n))
      return sum((cast(p[*s, i, k], int32) - left_zero) * (cast(q[*s, k, j], int32) - right_zero)
                 for k in range(depth))
