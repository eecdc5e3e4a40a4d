op: Div
doc: Divides `A` by `B`, element by element. An integer quotient is rounded towards 0.
extends: _binary.yaml
compute: |
  if T in integer:
      C = (A - fmod(A, B)) // B
  else:
      C = A / B
examples:
  - inputs:
      A: {dtype: float32, data: [1, -7, 1]}
      B: {dtype: float32, data: [4, 2, 0]}
    outputs:
      C: [0.25, -3.5, inf]
  - inputs:
      A: {dtype: int64, data: [7, -7, 9007199254740993]}
      B: {dtype: int64, data: [2, 2, 1]}
    outputs:
      C: [3, -3, 9007199254740993]
  - inputs:
      A: {dtype: int32, data: [1]}
      B: {dtype: int32, data: [0]}
    error: ZeroDivisionError
