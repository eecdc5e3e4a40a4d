op: Halving
doc: The data decides which launches happen, and how many.
inputs:
  x: {dtype: uint8, shape: [m, n]}
outputs:
  y: {dtype: uint8, shape: [m, n]}
  rounds: {dtype: int64, shape: []}
compute: |
  y = x
  count = 0
  while max(y) > 1:
      y = y // 2
      count += 1
  if count % 2 == 1:
      y = y + 7
  rounds = count
