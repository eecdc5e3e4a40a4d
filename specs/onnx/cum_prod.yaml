op: CumProd
doc: The running product along `axis`.
extends: _cumulative.yaml
compute: |
  for o in ndindex(outer):
      for i in ndindex(inner):
          total = 1
          for step in range(n):
              k = n - 1 - step if reverse else step
              before = total
              total *= x[*o, k, *i]
              y[*o, k, *i] = before if exclusive else total
examples:
  - inputs:
      x: {dtype: float32, data: [2, 3, 4]}
      axis: {dtype: int64, data: 0}
    outputs:
      y: [2, 6, 24]
  - inputs:
      x: {dtype: float32, data: [2, 3, 4]}
      axis: {dtype: int64, data: 0}
    attrs: {exclusive: true, reverse: true}
    outputs:
      y: [12, 4, 1]
