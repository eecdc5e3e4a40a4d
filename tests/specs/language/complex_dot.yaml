op: ComplexDot
doc: Complex arithmetic and sums.
dtypes:
  - {C: complex64, R: float32}
  - {C: complex128, R: float64}
inputs:
  a: {dtype: C, shape: [m, n]}
  b: {dtype: C, shape: [n]}
outputs:
  dot: {dtype: C, shape: [m]}
  columns: {dtype: C, shape: [n]}
  size: {dtype: R, shape: [m, n]}
  same: {dtype: bool, shape: [m, n]}
compute: |
  for i in range(m):
      dot[i] = sum(a[i, j] * b[j] for j in range(n)) / 2
  columns += -a + 1.5
  size = abs(a)
  same = a == b
