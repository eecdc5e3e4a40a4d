op: GreaterOrEqual
doc: Whether `A` is at least `B`, element by element.
extends: _comparison.yaml
compute: C = A >= B
examples:
  - inputs:
      A: {dtype: float32, data: [1, 2, 3, nan]}
      B: {dtype: float32, data: 2}
    outputs:
      C: [false, true, true, false]
