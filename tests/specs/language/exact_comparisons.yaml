op: ExactComparisons
doc: Integers of different types compare by value.
inputs:
  signed: {dtype: int64, shape: [n]}
  unsigned: {dtype: uint64, shape: [n]}
outputs:
  y: {dtype: bool, shape: [4, n]}
compute: |
  y[0, :] = signed < unsigned
  y[1, :] = signed == unsigned
  y[2, :] = -1 < unsigned <= 9223372036854775808
  y[3, :] = signed in (1, -2, 3)
