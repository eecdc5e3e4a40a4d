op: Cast
extends: _cast.yaml
doc: Converts each element to the dtype `to`.
attrs:
  to:
    doc: The dtype of the result.
    type: dtype
    binds: T2
examples:
  - inputs:
      input: {dtype: float32, data: [2.9, -2.9, 300]}
    attrs: {to: int8}
    outputs:
      output: {dtype: int8, data: [2, -2, 127]}
