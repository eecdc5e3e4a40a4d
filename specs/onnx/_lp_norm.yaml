# The p-norm of a list, in units of its largest item so that the powers stay in range.
attrs:
  p:
    doc: The order of the norm.
    type: int
    default: 2
checks:
  p: p > 0
functions: |
  def unit_of(sizes):
      peak = max(sizes, default=0)
      return peak if 0 < peak < inf else 1

  def norm(sizes):
      unit = unit_of(sizes)
      if p == 2:
          return unit * sqrt(sum((v / unit) ** 2 for v in sizes))
      return unit * sum((v / unit) ** p for v in sizes) ** cast(1 / p, float64)
