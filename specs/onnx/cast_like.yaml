op: CastLike
extends: _cast.yaml
doc: Converts each element to the dtype of another tensor.
inputs:
  target_type:
    doc: Only its dtype matters.
    dtype: T2
examples:
  - inputs:
      input: {dtype: int32, data: [0, 3, -1]}
      target_type: {dtype: bool, data: true}
    outputs:
      output: {dtype: bool, data: [false, true, true]}
