op: NarrowDifference
doc: "`-=` subtracts in the wider type, so a narrow term does not wrap around."
dtypes: {T: [uint8, int8]}
inputs:
  x: {dtype: T, shape: [n]}
outputs:
  each: {dtype: int32, shape: [n]}
  whole: {dtype: float32, shape: [n]}
  listed: {dtype: int64, shape: [n]}
compute: |
  row = [x[k] for k in range(n)]
  for k in range(n):
      each[k] -= x[k]
      row[k] -= x[k]
      row[k] -= x[k]
      row[k] -= n
      listed[k] = row[k]
  whole -= x
examples:
  - inputs:
      x: {dtype: uint8, data: [1, 200]}
    outputs:
      each: [-1, -200]
      whole: [-1, -200]
      listed: [-3, -202]
