op: Pow
doc: Raises `X` to the power `Y`, element by element.
dtypes:
  - {T: float, T1: T}
  - {T: [float, int32, int64], T1: [float32, int32, int64]}
  - {T: [float32, float64], T1: [float64, uint32, uint64]}
  - {T: [float, int32, int64], T1: [integer, float], infer_only: true}
inputs:
  X:
    doc: The base.
    dtype: T
  Y:
    doc: The exponent, broadcast against the base. If both are integers, it must not be negative.
    dtype: T1
outputs:
  Z:
    doc: The powers, in the dtype of the base.
    dtype: T
    shape: broadcast(X.shape, Y.shape)
compute: |
  if T in integer and T1 in float:
      # float32 cannot hold every int32.
      Z = cast(X, float64) ** Y
  else:
      Z = X ** Y
examples:
  - inputs:
      X: {dtype: float32, data: [2, 9, -2, -2]}
      Y: {dtype: float32, data: [-1, 0.5, 3, 0.5]}
    outputs:
      Z: [0.5, 3, -8, nan]
  - inputs:
      X: {dtype: int64, data: [3, -2]}
      Y: {dtype: int64, data: [39, 3]}
    outputs:
      Z: [4052555153018976267, -8]
  - doc: An integer base gives a truncated result.
    inputs:
      X: {dtype: int32, data: [3, 10, 16777217]}
      Y: {dtype: float32, data: [2, 0.5, 1]}
    outputs:
      Z: [9, 3, 16777217]
