op: WideSum
doc: Integers are summed and multiplied in 64 bits.
dtypes: {T: [int8, uint16]}
inputs:
  x: {dtype: T, shape: [n]}
outputs:
  y: {dtype: int64, shape: [2]}
compute: |
  y[0] = sum(x)
  y[1] = prod(x[k] for k in range(n))
examples:
  - inputs:
      x: {dtype: int8, data: [100, 100, -3]}
    outputs:
      y: [197, -30000]
