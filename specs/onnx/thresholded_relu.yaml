op: ThresholdedRelu
doc: Keeps the elements above `alpha`, and replaces the rest, NaN included, with 0.
extends: _unary.yaml
attrs:
  alpha:
    doc: The threshold.
    type: float
    default: 1.0
compute: Y = where(X > alpha, X, 0)
examples:
  - inputs:
      X: {dtype: float32, data: [-2, 1, 1.5]}
    outputs:
      Y: [0, 0, 1.5]
