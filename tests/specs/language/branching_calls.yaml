op: BranchingCalls
doc: A `def` that branches or loops on whole tensors is called for each element.
inputs:
  a: {dtype: int32}
  b: {dtype: int32}
  table: {dtype: int32, shape: [n]}
checks:
  - n > 0
let:
  both: broadcast(a.shape, b.shape)
outputs:
  divisor: {dtype: int32, shape: both}
  low: {dtype: int32, shape: both}
  high: {dtype: int32, shape: both}
  found: {dtype: int32, shape: a.shape}
compute: |
  def gcd(p, q):
      while q != 0:
          p, q = q, p % q
      return p

  def ordered(p, q):
      if p > q:
          return q, p
      return p, q

  def look_up(values, p):
      if p < 0:
          return -1
      return values[p % n]

  divisor = gcd(a, b) + gcd(a, 12)
  low, high = ordered(a, b)
  found = look_up(table, a)
