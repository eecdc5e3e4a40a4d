op: Logic
doc: Bool tensors.
inputs:
  p: {dtype: bool}
  q: {dtype: bool, shape: p.shape}
outputs:
  implies: {dtype: bool, shape: p.shape}
  differs: {dtype: bool, shape: p.shape}
  count: {dtype: int32, shape: []}
  seen: {dtype: bool, shape: []}
compute: |
  implies = (not p) or q
  differs = (p ^ q) & ~(p == q) | (p and not p)
  count += p
  for i in ndindex(p.shape):
      seen |= p[i] and q[i]
