op: ByKind
doc: Tests of a dtype, whose sides use what only some dtypes have.
dtypes: {T: [bool, int64, uint8, float16]}
inputs:
  x: {dtype: T}
outputs:
  y: {dtype: T, shape: x.shape}
  exact: {dtype: bool, shape: []}
compute: |
  if T in float:
      half = x / 2
  elif x.dtype == bool:
      half = not x
  else:
      half = x >> 1
  y = half
  exact = T in (integer, bool)
