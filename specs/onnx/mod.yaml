op: Mod
doc: The remainder of `A / B`, element by element.
extends: _binary.yaml
attrs:
  fmod:
    doc: Give the remainder the sign of `A`, as C does, in place of that of `B`, as Python does.
    type: bool
    default: false
compute: C = fmod(A, B) if fmod else A % B
examples:
  - inputs:
      A: {dtype: int32, data: [7, -7, 7]}
      B: {dtype: int32, data: [3, 3, -3]}
    outputs:
      C: [1, 2, -2]
  - inputs:
      A: {dtype: float32, data: [7.5, -7.5, 7.5]}
      B: {dtype: float32, data: [3, 3, -3]}
    attrs: {fmod: true}
    outputs:
      C: [1.5, -1.5, 1.5]
  - inputs:
      A: {dtype: int32, data: [1]}
      B: {dtype: int32, data: [0]}
    error: ZeroDivisionError
