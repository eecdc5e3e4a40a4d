op: BiasGelu
doc: Adds a bias to each row and applies the exact GELU, in one pass. It follows a linear layer.
dtypes:
  T: float
inputs:
  x:
    doc: The rows.
    dtype: T
    shape: (*batch, features)
  bias:
    doc: Added to every row.
    dtype: T
    shape: (features,)
outputs:
  y:
    doc: The GELU of `x + bias`.
    dtype: T
    shape: x.shape
compute: |
  shifted = x + bias
  y = 0.5 * shifted * (1 + erf(shifted * sqrt(0.5)))
examples:
  - inputs:
      x: {dtype: float32, data: [[-2, 0], [-1, 3]]}
      bias: {dtype: float32, data: [1, -1]}
    outputs:
      y: [[-0.1586553, -0.1586553], [0, 1.9545]]
  - doc: The bias has one value for each feature.
    inputs:
      x: {dtype: float32, data: [[1, 2]]}
      bias: {dtype: float32, data: [1, 2, 3]}
    error: ValueError
