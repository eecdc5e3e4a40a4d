op: ShiftInPlace
doc: Loops over a mutable input, in which the order of reads and writes matters.
inputs:
  x: {dtype: int32, shape: [n], mutable: true}
compute: |
  for k in range(n - 1):
      x[k] = x[k + 1]
  for k in range(n - 1, 0, -1):
      x[k] = x[k - 1] + k
  for k in range(n // 2):
      x[k], x[n - 1 - k] = x[n - 1 - k], x[k]
  for k in range(n):
      x[k] -= x[0]
