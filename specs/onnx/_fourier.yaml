# A complex number is a last dimension of 2, and a real one a last dimension of 1.
# A spec adds `def sample(p, q, j, part)`, which reads one part of sample j of its signal (p, q).
dtypes:
  T: float
  I: [int32, int64]
functions: |
  def circle(steps, direction):
      # `pi` is rounded, so the zeros are put in by hand.
      cosines = [0 if 4 * j == steps or 4 * j == 3 * steps else cos(2 * pi * j / steps) for j in range(steps)]
      sines = [0 if 2 * j == steps else direction * sin(2 * pi * j / steps) for j in range(steps)]
      return cosines, sines

  def harmonic(p, q, count, k, cosines, sines):
      real, imaginary = cast(0, float64), cast(0, float64)
      for j in range(count):
          angle = j * k % len(cosines)
          a, b = sample(p, q, j, 0), sample(p, q, j, 1) if parts == 2 else 0
          real += a * cosines[angle] - b * sines[angle]
          imaginary += a * sines[angle] + b * cosines[angle]
      return real, imaginary
