op: SegmentMean
doc: A sorted scatter, with scratch that counts.
dtypes: {T: [float16, float32]}
inputs:
  x:
    dtype: T
    shape: (n, *rest)
  ids: {dtype: int32, shape: [n], sorted: true, value_dependent: true}
checks:
  - n == 0 or ids[0] >= 0
let:
  segments: ids[-1] + 1 if n > 0 else 0
outputs:
  y:
    dtype: T
    shape: (segments, *rest)
compute: |
  counts = zeros(segments, int64)
  for k in range(n):
      counts[ids[k]] += 1
      for j in ndindex(rest):
          y[ids[k], *j] += x[k, *j]
  for s in range(segments):
      for j in ndindex(rest):
          y[s, *j] /= max(counts[s], 1)
