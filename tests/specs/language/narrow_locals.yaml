op: NarrowLocals
doc: Locals that start as integer literals, or are divided by a size, stay float32.
attrs:
  centred: {type: bool, default: true}
inputs:
  x: {dtype: float32, shape: [n]}
outputs:
  y: {dtype: float64, shape: [n]}
  third: {dtype: float64, shape: [3]}
compute: |
  def as_column(t):
      return reshape(t, (3, 1))

  mean = 0
  if centred:
      mean = max(v for v in x) / 3
  mean = mean * 2
  total = 0
  for k in range(n):
      share = total / 7
      total = x[k]
      y[k] = share
  total = total / 3
  column = as_column(third)
  column[0, 0] = mean
  column[1:] = total
