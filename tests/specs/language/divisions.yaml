op: Divisions
doc: Integer division at its edges.
dtypes: {T: [int8, int32, int64, uint64]}
inputs:
  a: {dtype: T}
  b: {dtype: T}
let:
  both: broadcast(a.shape, b.shape)
outputs:
  floored: {dtype: T, shape: both}
  modulo: {dtype: T, shape: both}
  remainder: {dtype: T, shape: both}
  ratio: {dtype: float64, shape: both}
compute: |
  floored = a // b
  modulo = a % b
  remainder = fmod(a, b)
  ratio = a / b
