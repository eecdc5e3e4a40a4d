op: BitwiseXor
doc: Keeps the bits that are set in exactly one of `A` and `B`.
extends: _binary.yaml
dtypes:
  T: integer
compute: C = A ^ B
examples:
  - inputs:
      A: {dtype: uint8, data: [12, 5]}
      B: {dtype: uint8, data: 10}
    outputs:
      C: [6, 15]
