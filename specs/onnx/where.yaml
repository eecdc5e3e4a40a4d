op: Where
doc: Takes each element from `X` where `condition` is true, and from `Y` where it is false.
dtypes:
  T: any
inputs:
  condition:
    doc: Chooses between `X` and `Y`. All three broadcast together.
    dtype: bool
  X:
    doc: The values for true.
    dtype: T
  Y:
    doc: The values for false.
    dtype: T
outputs:
  output:
    doc: The chosen values.
    dtype: T
    shape: broadcast(condition.shape, X.shape, Y.shape)
compute: output = where(condition, X, Y)
examples:
  - inputs:
      condition: {dtype: bool, data: [true, false]}
      X: {dtype: float32, data: [[1, 2], [3, 4]]}
      Y: {dtype: float32, data: 0}
    outputs:
      output: [[1, 0], [3, 0]]
