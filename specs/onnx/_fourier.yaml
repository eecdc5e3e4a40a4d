# A complex number is a last dimension of 2, and a real one a last dimension of 1.
dtypes:
  T: float
  I: [int32, int64]
functions: |
  def circle(steps, direction):
      # `pi` is rounded, so the zeros are put in by hand.
      cosines = [0 if 4 * j == steps or 4 * j == 3 * steps else cos(2 * pi * j / steps) for j in range(steps)]
      sines = [0 if 2 * j == steps else direction * sin(2 * pi * j / steps) for j in range(steps)]
      return cosines, sines

  def radix(rest):
      if rest % 4 == 0:
          return 4
      factor = 2
      while factor * factor <= rest and rest % factor != 0:
          factor += 1
      return factor if rest % factor == 0 else rest

  def transform(z, n, signals, count, direction):
      # In place, for `z` of shape (2, n * signals), in which the samples from `count` on are 0.
      # Each round joins `ways` interleaved transforms of length `done` into one.
      cosines, sines = circle(n, direction)
      done = 1
      while done < n:
          ways = radix(n // done)
          rest = n // (done * ways)
          width = rest * signals
          real, imaginary = zeros((done * ways, width), float64), zeros((done * ways, width), float64)
          for k in range(done * ways):
              for way in range(min(ways, count)):
                  angle, start = way * k * rest % n, (k % done * ways + way) * width
                  for at in range(width):
                      a, b = z[0, start + at], z[1, start + at]
                      real[k, at] += a * cosines[angle] - b * sines[angle]
                      imaginary[k, at] += a * sines[angle] + b * cosines[angle]
          z[0] = reshape(real, (n * signals,))
          z[1] = reshape(imaginary, (n * signals,))
          done *= ways
