# The inputs that SwiGLU and its gradient share.
dtypes:
  T: float
inputs:
  gate:
    doc: Goes through the activation.
    dtype: T
    shape: (*dims,)
  value:
    doc: Is scaled by the activated gate.
    dtype: T
    shape: (*dims,)
