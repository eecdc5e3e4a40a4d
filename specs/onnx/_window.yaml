# A spec adds `def weight(phase)`, for a phase that runs from 0 to 2 pi across the window.
dtypes:
  I: [int32, int64]
attrs:
  periodic:
    doc: Give a symmetric window one element longer, less its last element, as spectral analysis wants.
    type: bool
    default: true
  output_datatype:
    doc: The dtype of the result.
    type: dtype
    values: float
    default: float32
inputs:
  size:
    doc: The length of the window.
    dtype: I
    shape: []
    value_dependent: true
let:
  n: int(size)
outputs:
  output:
    doc: The weights.
    dtype: output_datatype
    shape: (n,)
compute: |
  period = n if periodic else n - 1
  for k in range(n):
      output[k] = weight(2 * pi * k / period)
