op: NonZero
doc: The positions of the elements that are not zero, in row-major order.
dtypes:
  T: any
inputs:
  X:
    doc: The values to test.
    dtype: T
    shape: (*dims,)
sizes:
  count: {at_most: prod(dims)}
outputs:
  Y:
    doc: One column for each such element, which holds its index.
    dtype: int64
    shape: (len(dims), count)
compute: |
  count = 0
  for i in ndindex(dims):
      if X[*i] != 0:
          for d in range(len(dims)):
              Y[d, count] = i[d]
          count += 1
examples:
  - inputs:
      X: {dtype: float32, data: [[3, 0, 0], [0, 4, nan]]}
    outputs:
      Y: [[0, 1, 1], [0, 1, 2]]
