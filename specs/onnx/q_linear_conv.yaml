op: QLinearConv
doc: >-
  `Conv` on quantised tensors, each of which stands for `(value - zero_point) * scale`. The result
  is rounded half to even, and saturates.
extends: [_integer_conv.yaml, _quantize.yaml]
dtypes:
  - {T1: [int8, uint8], T2: [int8, uint8], T3: T1}
  - {T1: [int8, uint8], T2: [int8, uint8], T3: [int8, uint8], infer_only: true}
inputs:
  x:
    doc: The images, with batch and channels before the spatial dimensions.
    dtype: T1
    shape: (batch, group * cg, *space)
  x_scale:
    doc: The one scale of `x`.
    dtype: float32
  x_zero_point:
    doc: The one zero point of `x`.
    dtype: T1
  w:
    doc: One kernel for each output map and each channel of its group.
    dtype: T2
    shape: (maps, cg, *kernel)
  w_scale:
    doc: The scale of `w`, for all maps or for each.
    dtype: float32
  w_zero_point:
    doc: The zero point of `w`, for all maps or for each.
    dtype: T2
  y_scale:
    doc: The one scale of `y`.
    dtype: float32
  y_zero_point:
    doc: The one zero point of `y`.
    dtype: T3
  B:
    doc: A bias for each output map, in units of `x_scale * w_scale`.
    dtype: int32
    shape: [maps]
    optional: true
checks:
  singles:
    that: all(is_single(s) for s in (x_scale.shape, x_zero_point.shape, y_scale.shape, y_zero_point.shape))
    message: the scales and zero points of x and y must have one value each
  per_map:
    that: is_per_map(w_scale.shape) and is_per_map(w_zero_point.shape)
    message: w_scale and w_zero_point must have one value, or one for each map
outputs:
  y:
    doc: The quantised output maps.
    dtype: T3
    shape: (batch, maps, *out)
compute: |
  signal = zeros((batch, group * cg, *space), int32)
  weights = zeros((maps, cg, *kernel), int32)
  signal[...] = x
  weights[...] = w
  centre(signal, x_zero_point)
  centre(weights, w_zero_point)
  for b in range(batch):
      for m in range(maps):
          factor = of_map(x_scale, m) * of_map(w_scale, m) / of_map(y_scale, m)
          bias = 0 if B is None else B[m]
          for o in ndindex(out):
              total = correlate(b, m, o, signal, weights) + bias
              y[b, m, *o] = quantize(float(total) * factor, of_map(y_zero_point, m), T3)
examples:
  - doc: The sums 9, 21 and 2542 are halved and rounded, and 100 is added.
    inputs:
      x: {dtype: uint8, data: [[[0, 2, 3, 255]]]}
      x_scale: {dtype: float32, data: 0.5}
      x_zero_point: {dtype: uint8, data: 1}
      w: {dtype: int8, data: [[[1, 10]]]}
      w_scale: {dtype: float32, data: 2}
      w_zero_point: {dtype: int8, data: 0}
      y_scale: {dtype: float32, data: 2}
      y_zero_point: {dtype: uint8, data: 100}
    outputs:
      y: [[[104, 110, 255]]]
