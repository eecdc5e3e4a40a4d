op: Or
doc: True where `A`, `B` or both are true.
extends: _binary.yaml
dtypes:
  T: bool
compute: C = A | B
examples:
  - inputs:
      A: {dtype: bool, data: [false, false, true, true]}
      B: {dtype: bool, data: [false, true, false, true]}
    outputs:
      C: [false, true, true, true]
