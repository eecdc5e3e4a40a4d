op: Mish
doc: Computes `X * tanh(log(1 + exp(X)))`.
extends: _unary.yaml
compute: |
  # tanh(log(1 + e)) is n / (n + 2), which rounds to 1 from X = 20 on.
  e = exp(minimum(X, 20))
  n = e * (e + 2)
  Y = X * (n / (n + 2))
examples:
  - inputs:
      X: {dtype: float32, data: [-1, 0, 2, 100]}
    outputs:
      Y: [-0.3034015, 0, 1.943959, 100]
