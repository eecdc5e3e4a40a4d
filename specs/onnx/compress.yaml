op: Compress
extends: _flat_or_axis.yaml
doc: Keeps the slices along `axis` for which `condition` is true.
dtypes:
  T: any
attrs:
  axis:
    doc: The dimension to pick along. If absent, `input` is flattened.
    type: int
    default: null
inputs:
  input:
    doc: The tensor to pick from.
    dtype: T
  condition:
    doc: A flag for each slice. Slices beyond its end are dropped.
    dtype: bool
    shape: (flags,)
let:
  dims: input.shape
sizes:
  count: {at_most: flags}
outputs:
  output:
    doc: The slices that were kept, in order.
    dtype: T
    shape: (*outer, count, *inner)
compute: |
  x = reshape(input, (*outer, n, *inner))
  kept = zeros((flags,), int64)
  count = 0
  for k in range(flags):
      if condition[k]:
          kept[count] = k
          count += 1
  for o in ndindex(outer):
      for k in range(count):
          for i in ndindex(inner):
              output[*o, k, *i] = x[*o, kept[k], *i]
examples:
  - inputs:
      input: {dtype: int32, data: [[1, 2, 3], [4, 5, 6]]}
      condition: {dtype: bool, data: [true, false, true]}
    attrs: {axis: 1}
    outputs:
      output: [[1, 3], [4, 6]]
  - inputs:
      input: {dtype: int32, data: [[1, 2, 3], [4, 5, 6]]}
      condition: {dtype: bool, data: [false, true, false, true]}
    outputs:
      output: [2, 4]
