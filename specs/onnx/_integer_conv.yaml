# A convolution of the 8-bit `x` and `w`, less their zero points.
extends: [_auto_pad.yaml, _groups.yaml]
functions: |
  def is_single(shape):
      return shape == () or shape == (1,)

  def is_per_map(shape):
      return is_single(shape) or shape == (maps,)

  def of_map(values, m):
      return broadcast_to(values, (maps,))[m]

  def correlate(b, m, o, signal, weights):
      c0 = m // (maps // group) * cg
      corner = o * stride - before
      return sum(signal[b, c0 + c, *(corner + k * dilation)] * weights[m, c, *k]
                 for c in range(cg) for k in ndindex(kernel)
                 if all(corner + k * dilation >= 0) and all(corner + k * dilation < space))

  def centre(values, zero_point):
      values[...] = values - reshape(zero_point, (prod(zero_point.shape), 1, *ones))
