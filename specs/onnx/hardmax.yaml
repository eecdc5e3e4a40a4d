op: Hardmax
doc: Marks the first largest element along `axis`. A NaN beats every number.
extends: _softmax.yaml
outputs:
  output:
    doc: 1 at that element and 0 elsewhere.
compute: |
  if n > 0:
      for o in ndindex(outer):
          for i in ndindex(inner):
              output[*o, argmax(input[*o, k, *i] for k in range(n)), *i] = 1
examples:
  - inputs:
      input: {dtype: float32, data: [[1, 2, 3], [5, 5, 0]]}
    outputs:
      output: [[0, 0, 1], [1, 0, 0]]
