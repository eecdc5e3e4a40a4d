op: Carried
doc: Locals that pass from one iteration to the next, or out of the loop.
inputs:
  x: {dtype: int64, shape: [n]}
outputs:
  gaps: {dtype: int64, shape: [n]}
  packed: {dtype: int64, shape: [n]}
  last: {dtype: int64, shape: []}
compute: |
  previous = 0
  for k in range(n):
      gaps[k] = x[k] - previous
      previous = x[k]
  count = 0
  where_at = -1
  for k in range(n):
      if x[k] > 0:
          packed[count] = x[k]
          count += 1
          where_at = k
  last = where_at
