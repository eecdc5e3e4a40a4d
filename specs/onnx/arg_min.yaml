op: ArgMin
doc: The position of the smallest element along `axis`. A NaN beats every number.
extends: _arg_reduce.yaml
compute: |
  places = reshape(reduced, (*outer, *inner))
  for o in ndindex(outer):
      for i in ndindex(inner):
          if select_last_index:
              places[*o, *i] = n - 1 - argmin(data[*o, n - 1 - k, *i] for k in range(n))
          else:
              places[*o, *i] = argmin(data[*o, k, *i] for k in range(n))
examples:
  - inputs:
      data: {dtype: float32, data: [[1, 7, 7], [9, 2, 2]]}
    attrs: {axis: 1}
    outputs:
      reduced: [[0], [1]]
  - inputs:
      data: {dtype: float32, data: [[1, 7, 7], [9, 2, 2]]}
    attrs: {axis: 1, keepdims: false, select_last_index: true}
    outputs:
      reduced: [0, 2]
