# Rounding to a small integer type.
functions: |
  def quantize(steps, zero_point, dtype):
      # The cast saturates.
      return cast(rint(steps) + zero_point, dtype)
