op: OneHot
doc: Turns each index into a vector that is "on" at that position and "off" at all others.
dtypes:
  I: [uint8, int32, int64, float]
  D: [int32, int64, float]
  T: any
attrs:
  axis:
    doc: Where the new dimension goes in the output. A negative one counts from the end.
    type: int
    default: -1
inputs:
  indices:
    doc: The positions, truncated if they are floats. A negative one counts from the end, and one out of range turns nothing on.
    dtype: I
  depth:
    doc: One number, the length of each vector.
    dtype: D
    value_dependent: true
  values:
    doc: The value for "off", then that for "on".
    dtype: T
    shape: [2]
let:
  n: int(depth.item())
  at: wrap(axis, indices.ndim + 1)
  outer: indices.shape[:at]
  inner: indices.shape[at:]
outputs:
  output:
    doc: The vectors.
    dtype: T
    shape: (*outer, n, *inner)
compute: |
  positions = reshape(indices, (*outer, *inner))
  for o in ndindex(outer):
      for k in range(n):
          for i in ndindex(inner):
              position = cast(positions[*o, *i], int64)
              output[*o, k, *i] = where(position == k or position == k - n, values[1], values[0])
examples:
  - inputs:
      indices: {dtype: int64, data: [1, -1, 5]}
      depth: {dtype: int64, data: 3}
      values: {dtype: float32, data: [0, 9]}
    outputs:
      output: [[0, 9, 0], [0, 0, 9], [0, 0, 0]]
