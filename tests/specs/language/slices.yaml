op: Slices
doc: Slices and new axes, read and written, overlapping too.
attrs:
  step: {type: int, default: 2}
inputs:
  x: {dtype: int32, shape: [m, n]}
checks:
  - n > 0 and step != 0
outputs:
  y: {dtype: int32, shape: [m, n]}
  columns: {dtype: int64, shape: [n]}
compute: |
  y = x[::-1] + x[:, 0][:, None]
  y[1:, :-1] += y[:-1, 1:]
  y[..., ::step] = 0
  for j in range(min(n, 3)):
      columns[j] = sum(x[:, j])
