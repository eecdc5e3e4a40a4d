op: Overflows
doc: Tests that a compiler folds away if it takes signed overflow for undefined.
inputs:
  x: {dtype: int32, shape: [n]}
outputs:
  y: {dtype: bool, shape: [n]}
compute: y = x + 1 > x
