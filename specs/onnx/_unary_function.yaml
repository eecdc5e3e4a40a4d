# An elementwise op from `input` to `output`.
dtypes:
  T: float
inputs:
  input:
    doc: The operand, of any shape.
    dtype: T
outputs:
  output:
    doc: The result for each element.
    dtype: T
    shape: input.shape
