# A convolution of the 8-bit `x` and `w`, less their zero points.
extends: [_auto_pad.yaml, _groups.yaml]
functions: |
  def is_single(shape):
      return shape == () or shape == (1,)

  def is_per_map(shape):
      return is_single(shape) or shape == (maps,)

  def of_map(values, m):
      return broadcast_to(values, (maps,))[m]

  def correlate(b, m, o, x_zero, w_zero):
      c0 = m // (maps // group) * cg
      corner = o * stride - before
      return sum((cast(x[b, c0 + c, *(corner + k * dilation)], int32) - x_zero)
                 * (cast(w[m, c, *k], int32) - w_zero)
                 for c in range(cg) for k in ndindex(kernel)
                 if all(corner + k * dilation >= 0) and all(corner + k * dilation < space))
