# An activation of `A` that scales `B`.
dtypes:
  T: float
inputs:
  A:
    doc: The gate, which goes through the activation.
    dtype: T
    shape: (*dims,)
  B:
    doc: The values, in the same shape as the gate.
    dtype: T
    shape: (*dims,)
outputs:
  Y:
    doc: The gated values.
    dtype: T
    shape: dims
