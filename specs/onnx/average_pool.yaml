op: AveragePool
doc: The mean of a sliding window.
extends: _pool.yaml
attrs:
  count_include_pad:
    doc: Divide by the size of the whole window, even where it covers padding or overhangs under `ceil_mode`.
    type: bool
    default: false
compute: |
  divisors = zeros(out, float64)
  for o in ndindex(out):
      divisors[*o] = prod(kernel) if count_include_pad else prod(window(o)[1])
  for b in range(batch):
      for c in range(channels):
          if is_compact():
              for o in ndindex(out):
                  total = sum(X[b, c, *cell(o, k)] for k in ndindex(kernel) if is_inside(cell(o, k)))
                  Y[b, c, *o] = total / divisors[*o]
          else:
              for o in ndindex(out):
                  first, cells = window(o)
                  total = sum(X[b, c, *(first + k * dilation)] for k in ndindex(cells))
                  Y[b, c, *o] = total / divisors[*o]
examples:
  - inputs:
      X: {dtype: float32, data: [[[2, 4, 8]]]}
    attrs: {kernel_shape: [2], pads: [1, 0]}
    outputs:
      Y: [[[2, 3, 6]]]
  - inputs:
      X: {dtype: float32, data: [[[2, 4, 8]]]}
    attrs: {kernel_shape: [2], pads: [1, 0], count_include_pad: true}
    outputs:
      Y: [[[1, 3, 6]]]
