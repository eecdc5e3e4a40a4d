op: Sigmoid
doc: The logistic function, `1 / (1 + exp(-X))`.
extends: _unary.yaml
compute: Y = sigmoid(X)
examples:
  - inputs:
      X: {dtype: float32, data: [-1000, 0, 1, 1000]}
    outputs:
      Y: [0, 0.5, 0.7310586, 1]
