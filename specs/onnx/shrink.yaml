op: Shrink
doc: Zeroes the elements within `lambd` of 0, and moves the rest towards 0 by `bias`.
extends: _unary_function.yaml
dtypes:
  T: [integer, float]
attrs:
  bias:
    doc: How far the surviving elements move.
    type: float
    default: 0.0
  lambd:
    doc: Half the width of the band that becomes 0.
    type: float
    default: 0.5
compute: output = where(input < -lambd, input + bias, where(input > lambd, input - bias, 0))
examples:
  - inputs:
      input: {dtype: float32, data: [-3, -1, 1.5, 2]}
    attrs: {lambd: 1.5, bias: 1}
    outputs:
      output: [-2, 0, 0, 1]
