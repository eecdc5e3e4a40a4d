# A matrix product of 8-bit integers, with parameters for each row on the left or column on the right.
extends: _matrix_product.yaml
functions: |
  def fits_rows(shape):
      return shape == (m,) or broadcast(shape, (*a_lead[:-1], m, 1)) == (*a_lead[:-1], m, 1)

  def fits_columns(shape):
      return broadcast(shape, (*b_stack, 1, n)) == (*b_stack, 1, n)

  def by_row(values):
      return reshape(values, (*values.shape, 1) if values.ndim == 1 else values.shape)

  def widened(values, shape):
      result = zeros(shape, int32)
      result[...] = reshape(values, shape)
      return result

  def multiply(result, left, right):
      p = broadcast_to(left, (*stack, m, depth))
      q = broadcast_to(right, (*stack, depth, n))
      for s in ndindex(stack):
          for i in range(m):
              for j in range(n):
                  result[*s, i, j] = sum(p[*s, i, k] * q[*s, k, j] for k in range(depth))
