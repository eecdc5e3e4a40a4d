op: IdleOperands
doc: A tensor whose values make no difference still gives the result its shape.
attrs:
  flag: {type: bool, default: false}
inputs:
  x: {dtype: int64, shape: [m, n]}
outputs:
  counts: {dtype: int64, shape: [5]}
compute: |
  counts[0] = sum(where(2 > 0, 1, x))
  counts[1] = sum(x * 0 + 1)
  counts[2] = sum((x > 0 and False) + 1)
  counts[3] = sum(x > 0 or True)
  if not flag:
      counts[4] = sum(0 if x > 0 and flag else 1)
examples:
  - inputs:
      x: [[1, -2, 3], [0, 5, 6]]
    outputs:
      counts: [6, 6, 6, 6, 6]
