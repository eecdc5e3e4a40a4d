op: MaxPool
doc: The largest value in a sliding window. Padding is ignored, and a NaN wins.
extends: _pool.yaml
dtypes:
  T: [float, int8, uint8]
attrs:
  storage_order:
    doc: Number the spatial cells for `Indices` in column-major order.
    type: bool
    default: false
outputs:
  Indices:
    doc: Where each first maximum is in the flattened `X`, or -1 for a window of padding alone.
    dtype: int64
    shape: (batch, channels, *out)
    optional: true
compute: |
  def flat(b, c, at):
      place = sum(at[d] * prod(space[:d] if storage_order else space[d + 1:]) for d in range(r))
      return (b * channels + c) * prod(space) + place

  for b in range(batch):
      for c in range(channels):
          if is_compact() and Indices is None:
              for o in ndindex(out):
                  Y[b, c, *o] = max(X[b, c, *cell(o, k)] for k in ndindex(kernel) if is_inside(cell(o, k)))
              continue
          for o in ndindex(out):
              first, cells = window(o)
              peak = max(X[b, c, *(first + k * dilation)] for k in ndindex(cells))
              Y[b, c, *o] = peak
              if Indices is not None:
                  Indices[b, c, *o] = -1
                  for k in ndindex(cells):
                      v = X[b, c, *(first + k * dilation)]
                      if v == peak or isnan(v):
                          Indices[b, c, *o] = flat(b, c, first + k * dilation)
                          break
examples:
  - inputs:
      X: {dtype: float32, data: [[[[1, 5, 2], [4, 3, 6]]]]}
    attrs: {kernel_shape: [2, 2]}
    outputs:
      Y: [[[[5, 6]]]]
      Indices: [[[[1, 5]]]]
  - doc: A third window would start in the padding, so there is none.
    inputs:
      X: {dtype: float32, data: [[[1, 2, 3]]]}
    attrs: {kernel_shape: [2], strides: [2], pads: [1, 1], ceil_mode: true}
    outputs:
      Y: [[[1, 3]]]
