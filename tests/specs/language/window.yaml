op: Window
doc: No inputs, and no type variables.
attrs:
  size: {type: int, default: 5}
  terms: {type: floats, default: [0.5, -0.5]}
outputs:
  y: {dtype: float32, shape: [size]}
compute: |
  for k in range(size):
      y[k] = sum(a * cos(2 * pi * p * k / size) for p, a in enumerate(terms))
