op: Lists
doc: A list is as wide as what is stored in it, and a count does not wrap with its partner.
inputs:
  x: {dtype: float32, shape: [n]}
  small: {dtype: int8, shape: [n]}
outputs:
  parity: {dtype: float32, shape: [2]}
  halves: {dtype: float32, shape: [n]}
  numbered: {dtype: int64, shape: [n]}
  kept: {dtype: int64, shape: []}
compute: |
  totals = [0, 0]
  row = [0 for k in range(n)]
  count = 0
  for k in range(n):
      totals[k % 2] += x[k]
      row[k] = x[k] / 2
      count += 100
      numbered[k] = small[k] + count
  parity = totals
  halves = row
  kept = len([v for v in small if v > 0])
