attrs:
  saturate:
    doc: Has no effect, as it concerns only 8-bit floats.
    type: bool
    default: true
  round_mode:
    doc: Has no effect, as it concerns only 8-bit floats.
    type: enum
    values: [up, down, nearest]
    default: up
dtypes:
  T1: [bool, integer, float]
  T2: [bool, integer, float]
inputs:
  input:
    doc: The values to convert.
    dtype: T1
outputs:
  output:
    doc: The converted values. Floats truncate and saturate to integers, integers wrap around, and all but zero is true.
    dtype: T2
    shape: input.shape
compute: output = cast(input, T2)
