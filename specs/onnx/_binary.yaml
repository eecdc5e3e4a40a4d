# An elementwise op on two tensors that broadcast together.
dtypes:
  T: [integer, float]
inputs:
  A:
    doc: The left operand.
    dtype: T
  B:
    doc: The right operand, broadcast against the left.
    dtype: T
outputs:
  C:
    doc: The result for each pair of elements.
    dtype: T
    shape: broadcast(A.shape, B.shape)
