op: TemporaryAsTensor
doc: A whole-tensor expression has a length and elements, and unpacked scratch may be written.
inputs:
  x: {dtype: float32, shape: [m, n]}
outputs:
  y: {dtype: float32, shape: [n]}
compute: |
  def add(totals, at, term):
      totals[at] += term

  sums, counts = zeros(n, float32), zeros(n, int32)
  counts = 1.5
  for r in range(m):
      for j in range(n):
          add(sums, j, cast(x, int8)[r, j] + len(x > 0))
  y = sums + counts
examples:
  - inputs:
      x: [[1.5, -2.5, 0], [3, 4, 300]]
    outputs:
      y: [9, 7, 132]
