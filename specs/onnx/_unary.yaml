# An elementwise op from `X` to `Y`.
dtypes:
  T: float
inputs:
  X:
    doc: The operand, of any shape.
    dtype: T
outputs:
  Y:
    doc: The result for each element.
    dtype: T
    shape: X.shape
