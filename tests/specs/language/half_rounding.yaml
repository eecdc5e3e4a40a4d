op: HalfRounding
doc: "`=` into a half rounds at once, and `+=` only at the end."
dtypes: {T: [float16, bfloat16]}
inputs:
  x: {dtype: T, shape: [n]}
outputs:
  stored: {dtype: T, shape: []}
  added: {dtype: T, shape: []}
  local: {dtype: T, shape: []}
  lost: {dtype: float32, shape: [n]}
compute: |
  total = 0
  for k in range(n):
      stored = stored + x[k]
      added += x[k]
      total += x[k]
  local = total
  third = zeros(n, T)
  third = x / 3
  lost = x / 3 - third
