op: Divide
inputs:
  x: {dtype: int32}
  y: {dtype: int32, shape: x.shape}
outputs:
  quotient: {dtype: int32, shape: x.shape}
  remainder: {dtype: int32, shape: x.shape}
  negated: {dtype: int32, shape: x.shape, optional: true}
compute: |
  quotient = x // y
  remainder = x % y
  if negated is not None:
      negated = -x
