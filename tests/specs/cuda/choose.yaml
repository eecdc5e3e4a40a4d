op: Choose
doc: The device chooses among variadic tensors, and reads a tuple of any length.
attrs:
  weights: {type: ints, default: [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5]}
inputs:
  which: {dtype: uint8, shape: [n]}
  parts: {dtype: int32, shape: [n], variadic: true}
checks:
  - len(weights) > 0
outputs:
  chosen: {dtype: int64, shape: [n]}
  first: {dtype: int32, shape: [n]}
compute: |
  for k in range(n):
      chosen[k] = parts[which[k] % len(parts)][k] + weights[k % len(weights)] + sum(p[k] for p in parts)
  if n > 0:
      first = parts[which[0] % len(parts)]
