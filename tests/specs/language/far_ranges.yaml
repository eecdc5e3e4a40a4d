op: FarRanges
doc: Ranges at the ends of int64, where stepping or subtracting wraps around.
inputs:
  x: {dtype: int64, shape: [m, n]}
  ends: {dtype: int64, shape: [2]}
outputs:
  rows: {dtype: int64, shape: [m]}
  total: {dtype: int64, shape: []}
  marks: {dtype: int64, shape: [n]}
checks:
  - m > 0 and n > 0
compute: |
  start = ends[0]
  stop = min(ends[1], start + 5) if start < 9223372036854775800 else ends[1]
  for r in range(m):
      rows[r] = sum(x[r, k % n] for k in range(start, stop))
  total[()] = sum(x[0, k % n] for k in range(start, stop))
  for k in range(max(start, 0), min(stop, n)):
      marks[k] = x[0, k]
examples:
  - inputs:
      x: {dtype: int64, data: [[1, 2, 4, 8], [0, 0, 0, 1]]}
      ends: {dtype: int64, data: [9223372036854775805, 9223372036854775807]}
    outputs: {rows: [6, 0], total: 6, marks: [0, 0, 0, 0]}
  - inputs:
      x: {dtype: int64, data: [[1, 2, 4, 8], [0, 0, 0, 1]]}
      ends: {dtype: int64, data: [9223372036854775807, -5]}
    outputs: {rows: [0, 0], total: 0, marks: [0, 0, 0, 0]}
