op: Less
doc: Whether `A` is less than `B`, element by element.
extends: _comparison.yaml
compute: C = A < B
examples:
  - inputs:
      A: {dtype: float32, data: [1, 2, 3, nan]}
      B: {dtype: float32, data: 2}
    outputs:
      C: [true, false, false, false]
