op: IndexBuilding
doc: Indices made by slicing, joining, comprehension and stores into a list.
attrs:
  axis: {type: int, default: 0}
inputs:
  x:
    dtype: int32
    shape: (*size,)
let:
  along: wrap(axis, len(size))
checks:
  - along >= 0
outputs:
  y: {dtype: int32, shape: size}
compute: |
  for flat, i in enumerate(ndindex(size)):
      j = list(i)
      j[along] = size[along] - 1 - j[along]
      first = x[*i[:along], 0, *i[along + 1:]]
      last = x[*(n - 1 if d == along else i[d] for d, n in enumerate(size))]
      y[*i] = x[*j] + first - last + flat + (i == size - 1)
