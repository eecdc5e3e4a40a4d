op: SparseSegmentSumGrad
doc: The gradient of SparseSegmentSum. Each row gets the sum of the segments that picked it.
dtypes:
  T: [float16, float32, float64]
  I: [int32, int64]
inputs:
  x:
    doc: The rows that were picked from. Only their shape matters.
    dtype: T
    shape: (rows, *rest)
  indices:
    doc: Which row of `x` each term was.
    dtype: I
    shape: (n,)
    index_into: rows
  segment_ids:
    doc: Which segment each term was added to.
    dtype: I
    shape: (n,)
    index_into: segments
  dy:
    doc: The gradient of each segment.
    dtype: T
    shape: (segments, *rest)
outputs:
  dx:
    doc: The gradient of `x`.
    dtype: T
    shape: x.shape
compute: |
  for k in range(n):
      for j in ndindex(rest):
          dx[indices[k], *j] += dy[segment_ids[k], *j]
examples:
  - inputs:
      x: {dtype: float32, data: [[0, 0], [0, 0], [0, 0]]}
      indices: {dtype: int32, data: [0, 2, 0]}
      segment_ids: {dtype: int32, data: [0, 0, 1]}
      dy: {dtype: float32, data: [[1, 2], [10, 20]]}
    outputs:
      dx: [[11, 22], [0, 0], [1, 2]]
