op: Clip
doc: Limits each element to `[min, max]`. If the bounds cross, `max` wins.
extends: _unary_function.yaml
dtypes:
  T: [integer, float]
inputs:
  min:
    doc: The lower bound, if there is one.
    dtype: T
    shape: []
    optional: true
  max:
    doc: The upper bound, if there is one.
    dtype: T
    shape: []
    optional: true
compute: |
  raised = input if min is None else maximum(input, min)
  output = raised if max is None else minimum(raised, max)
examples:
  - inputs:
      input: {dtype: float32, data: [-2, 0.5, 3, nan]}
      min: {dtype: float32, data: 0}
      max: {dtype: float32, data: 1}
    outputs:
      output: [0, 0.5, 1, nan]
  - inputs:
      input: {dtype: int8, data: [-2, 0, 3]}
      max: {dtype: int8, data: 1}
    outputs:
      output: [-2, 0, 1]
