op: DynamicQuantizeLinear
doc: Quantises to uint8, with the scale and the zero point that just cover the values and 0.
extends: _quantize.yaml
inputs:
  x:
    doc: The values to quantise.
    dtype: float32
outputs:
  y:
    doc: The integers.
    dtype: uint8
    shape: x.shape
  y_scale:
    doc: The size of one step, or 1 if every value is 0.
    dtype: float32
    shape: []
  y_zero_point:
    doc: The integer that stands for 0.
    dtype: uint8
    shape: []
compute: |
  low = minimum(min(x[*i] for i in ndindex(x.shape)), 0)
  high = maximum(max(x[*i] for i in ndindex(x.shape)), 0)
  scale = 1 if high == low else (high - low) / 255
  zero = quantize(-low / scale, 0, uint8)
  y = quantize(x / scale, zero, uint8)
  y_scale = scale
  y_zero_point = zero
examples:
  - inputs:
      x: {dtype: float32, data: [-10, 0, 7, 500]}
    outputs:
      y: [0, 5, 9, 255]
      y_scale: 2
      y_zero_point: 5
