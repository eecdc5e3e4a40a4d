op: BitShift
doc: Shifts the bits of `X` by `Y` places. A right shift of a signed integer copies its sign bit.
dtypes:
  T: integer
attrs:
  direction:
    doc: LEFT moves bits towards the most significant end.
    type: enum
    values: [LEFT, RIGHT]
inputs:
  X:
    doc: The integers to shift.
    dtype: T
  Y:
    doc: How far to shift, broadcast against `X`. A count that is negative, or the dtype's width or more, shifts every bit out.
    dtype: T
outputs:
  Z:
    doc: The shifted integers.
    dtype: T
    shape: broadcast(X.shape, Y.shape)
compute: Z = X << Y if direction == "LEFT" else X >> Y
examples:
  - inputs:
      X: {dtype: uint8, data: [1, 3, 129]}
      Y: {dtype: uint8, data: [3, 8, 1]}
    attrs: {direction: LEFT}
    outputs:
      Z: [8, 0, 2]
  - inputs:
      X: {dtype: int8, data: [20, -20, -20, 20]}
      Y: {dtype: int8, data: [2, 2, 100, -1]}
    attrs: {direction: RIGHT}
    outputs:
      Z: [5, -5, -1, 0]
