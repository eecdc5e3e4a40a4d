op: Mul
doc: Multiplies element by element. Integers wrap around.
extends: _binary.yaml
compute: C = A * B
examples:
  - inputs:
      A: {dtype: float32, data: [[1], [2]]}
      B: {dtype: float32, data: [3, 4]}
    outputs:
      C: [[3, 4], [6, 8]]
