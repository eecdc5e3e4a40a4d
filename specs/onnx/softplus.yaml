op: Softplus
doc: A smooth Relu, `log(1 + exp(X))`.
extends: _unary.yaml
compute: |
  # In this form the exponential cannot overflow.
  Y = maximum(X, 0) + log1p(exp(-abs(X)))
examples:
  - inputs:
      X: {dtype: float32, data: [-20, 0, 1000]}
    outputs:
      Y: [2.061154e-9, 0.6931472, 1000]
