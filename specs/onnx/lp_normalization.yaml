op: LpNormalization
doc: Divides each line along `axis` by its p-norm. A line of zeros stays as it is.
extends: _lp_norm.yaml
dtypes:
  T: float
attrs:
  p:
    doc: The order of the norm, 1 or 2.
  axis:
    doc: The dimension to normalise along. A negative one counts from the end.
    type: int
    default: -1
inputs:
  input:
    doc: The values to normalise.
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
checks:
  p: p in (1, 2)
outputs:
  output:
    doc: The values, with norm 1 along `axis`.
    dtype: T
    shape: input.shape
compute: |
  for o in ndindex(outer):
      for i in ndindex(inner):
          sizes = [abs(input[*o, k, *i]) for k in range(n)]
          unit = unit_of(sizes)
          total = sum(v / unit if p == 1 else (v / unit) ** 2 for v in sizes)
          length = total if p == 1 else sqrt(total)
          for k in range(n):
              output[*o, k, *i] = 0 if length == 0 else input[*o, k, *i] / unit / length
examples:
  - inputs:
      input: {dtype: float32, data: [[3, -4], [0, 0], [3e-30, 4e-30]]}
    outputs:
      output: [[0.6, -0.8], [0, 0], [0.6, 0.8]]
