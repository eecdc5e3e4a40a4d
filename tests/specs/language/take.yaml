op: Take
doc: A subscript that is not proved is checked, and only `wrap` counts from the end.
dtypes: {I: [int8, uint64]}
attrs:
  wraps: {type: bool, default: false}
inputs:
  x:
    dtype: float32
    shape: (n, *rest)
  at: {dtype: I}
outputs:
  y:
    dtype: float32
    shape: (*at.shape, *rest)
compute: |
  for i in ndindex(at.shape):
      for j in ndindex(rest):
          y[*i, *j] = x[wrap(at[*i], n) if wraps else at[*i], *j]
