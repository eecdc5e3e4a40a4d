op: StridedSums
doc: Sums over the middle axis and over short rows, by loops and by broadcasting.
dtypes: {T: [int32, float32]}
inputs:
  x: {dtype: T, shape: [a, b, c]}
outputs:
  middle: {dtype: T, shape: [a, c]}
  outer: {dtype: T, shape: [b]}
  inner: {dtype: T, shape: [a, b, 1]}
  ends: {dtype: T, shape: [b, 1]}
compute: |
  for i in range(a):
      for j in range(b):
          for k in range(c):
              middle[i, k] += x[i, j, k]
  for j in range(b):
      outer[j] = sum(x[i, j, k] for i in range(a) for k in range(c))
  inner += x
  ends -= x
