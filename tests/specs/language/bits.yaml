op: Bits
doc: The bitwise operators, with shifts of any size.
dtypes: {T: [int8, uint16, int64]}
inputs:
  a: {dtype: T}
  b: {dtype: T, shape: a.shape}
outputs:
  left: {dtype: T, shape: a.shape}
  right: {dtype: T, shape: a.shape}
  mixed: {dtype: T, shape: a.shape}
  wrapped: {dtype: int64, shape: a.shape}
compute: |
  left = a << b
  right = a >> b
  mixed = (a & b) | (~a ^ 5)
  wrapped = -(a * b + 100) // 2
