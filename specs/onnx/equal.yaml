op: Equal
doc: Whether `A` equals `B`, element by element.
extends: _comparison.yaml
dtypes:
  T: [bool, integer, float]
compute: C = A == B
examples:
  - inputs:
      A: {dtype: float32, data: [1, 2, 3, nan]}
      B: {dtype: float32, data: 2}
    outputs:
      C: [false, true, false, false]
