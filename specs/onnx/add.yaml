op: Add
doc: Adds element by element. Integers wrap around.
extends: _binary.yaml
compute: C = A + B
examples:
  - inputs:
      A: {dtype: float32, data: [[1, 2], [3, 4]]}
      B: {dtype: float32, data: [10, 20]}
    outputs:
      C: [[11, 22], [13, 24]]
