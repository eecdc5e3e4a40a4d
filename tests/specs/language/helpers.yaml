op: Helpers
doc: Functions with early returns, several results, defaults and stores of their own.
inputs:
  a: {dtype: int32, shape: [n]}
  b: {dtype: int32, shape: [n]}
outputs:
  divisor: {dtype: int32, shape: [n]}
  spread: {dtype: int32, shape: [n]}
  match: {dtype: int64, shape: [n]}
compute: |
  def ordered(p, q):
      if p > q:
          return q, p
      return p, q

  def gcd(p, q):
      while q != 0:
          p, q = q, p % q
      return abs(p)

  def find(value, missing=-1):
      for k in range(min(n, 8)):
          if b[k] == value:
              return k
      return missing

  def record(k, value):
      if value == 0:
          return
      spread[k] = value

  for k in range(n):
      low, high = ordered(a[k], b[k])
      divisor[k] = gcd(high, low)
      record(k, high - low)
      match[k] = find(a[k]) + find(low, missing=100)
