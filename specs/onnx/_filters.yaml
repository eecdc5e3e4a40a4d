# The weight that interpolation gives to a cell, by its distance.
functions: |
  def tent(distance):
      return maximum(1 - abs(distance), 0)

  def keys_cubic(distance, a):
      x = abs(distance)
      return ((a + 2) * x - (a + 3)) * x * x + 1 if x <= 1 else a * (x - 1) * minimum(x - 2, 0) ** 2
