op: IsInf
doc: Whether each element is infinite.
extends: _unary.yaml
attrs:
  detect_negative:
    doc: Whether `-inf` counts.
    type: bool
    default: true
  detect_positive:
    doc: Whether `inf` counts.
    type: bool
    default: true
outputs:
  Y:
    dtype: bool
compute: Y = where(X > 0, detect_positive, detect_negative) & isinf(X)
examples:
  - inputs:
      X: {dtype: float32, data: [-inf, 1, inf, nan]}
    attrs: {detect_negative: false}
    outputs:
      Y: [false, false, true, false]
