op: Sub
doc: Subtracts `B` from `A`, element by element. Integers wrap around.
extends: _binary.yaml
compute: C = A - B
examples:
  - inputs:
      A: {dtype: uint8, data: [5, 3, 1]}
      B: {dtype: uint8, data: 3}
    outputs:
      C: [2, 0, 254]
