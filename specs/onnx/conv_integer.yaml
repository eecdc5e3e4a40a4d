op: ConvInteger
doc: "`Conv` on 8-bit integers less their zero points, summed in 32 bits. Padding adds nothing."
extends: _integer_conv.yaml
dtypes:
  T1: [int8, uint8]
  T2: [int8, uint8]
inputs:
  x:
    doc: The images, with batch and channels before the spatial dimensions.
    dtype: T1
    shape: (batch, group * cg, *space)
  w:
    doc: One kernel for each output map and each channel of its group.
    dtype: T2
    shape: (maps, cg, *kernel)
  x_zero_point:
    doc: The one value of `x` that stands for 0. 0 if absent.
    dtype: T1
    optional: true
  w_zero_point:
    doc: The value of `w` that stands for 0, for all maps or for each. 0 if absent.
    dtype: T2
    optional: true
checks:
  x_zero_point:
    that: x_zero_point is None or is_single(x_zero_point.shape)
    message: x_zero_point must have one value
  w_zero_point:
    that: w_zero_point is None or is_per_map(w_zero_point.shape)
    message: w_zero_point must have one value, or one for each map
outputs:
  y:
    doc: The output maps.
    dtype: int32
    shape: (batch, maps, *out)
compute: |
  signal = zeros((batch, group * cg, *space), int32)
  weights = zeros((maps, cg, *kernel), int32)
  signal[...] = x
  weights[...] = w
  if x_zero_point is not None:
      centre(signal, x_zero_point)
  if w_zero_point is not None:
      centre(weights, w_zero_point)
  for b in range(batch):
      for m in range(maps):
          for o in ndindex(out):
              y[b, m, *o] = correlate(b, m, o, signal, weights)
examples:
  - inputs:
      x: {dtype: uint8, data: [[[0, 2, 3, 255]]]}
      w: {dtype: int8, data: [[[1, 10]]]}
      x_zero_point: {dtype: uint8, data: 1}
    outputs:
      y: [[[9, 21, 2542]]]
