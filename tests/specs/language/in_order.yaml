op: InOrder
doc: Operands are read from left to right, even when a later one stores. A `def` may be passed on.
inputs:
  x: {dtype: int32, shape: [n], mutable: true}
checks:
  - n > 0
outputs:
  ticks: {dtype: int32, shape: [2]}
  y: {dtype: int32, shape: [n]}
compute: |
  def tick():
      x[0] += 1
      return x[0]

  def twice(f):
      return f() + 10 * f()

  ticks[0] = x[0] - tick()
  ticks[1] = twice(tick)
  y = (x + 1) * tick()
