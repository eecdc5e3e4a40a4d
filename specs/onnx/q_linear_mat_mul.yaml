op: QLinearMatMul
doc: >-
  `MatMul` on quantised tensors, each of which stands for `(value - zero_point) * scale`. The result
  is rounded half to even, and saturates.
extends: [_integer_product.yaml, _quantize.yaml]
dtypes:
  - {T1: [int8, uint8], T2: [int8, uint8], T3: T1, S: float32}
  - {T1: [int8, uint8], T2: T1, T3: T1, S: float16}
  - {T1: [int8, uint8], T2: [int8, uint8], T3: [int8, uint8], S: [float32, float16, bfloat16], infer_only: true}
inputs:
  a:
    doc: The left matrices.
    dtype: T1
    shape: (*a_lead, depth)
  a_scale:
    doc: The scale of `a`, for all rows or for each.
    dtype: S
  a_zero_point:
    doc: The zero point of `a`, for all rows or for each.
    dtype: T1
  b:
    doc: The right matrices.
    dtype: T2
    shape: (*b_stack, depth, *columns)
    axis: -2 if b.ndim > 1 else 0
  b_scale:
    doc: The scale of `b`, for all columns or for each.
    dtype: S
  b_zero_point:
    doc: The zero point of `b`, for all columns or for each.
    dtype: T2
  y_scale:
    doc: The one scale of `y`.
    dtype: S
  y_zero_point:
    doc: The one zero point of `y`.
    dtype: T3
checks:
  - that: fits_rows(a_scale.shape) and fits_rows(a_zero_point.shape)
    message: a_scale and a_zero_point must have one value, or one for each row of a
  - that: fits_columns(b_scale.shape) and fits_columns(b_zero_point.shape)
    message: b_scale and b_zero_point must have one value, or one for each column of b
  - that: prod(y_scale.shape) == 1 and prod(y_zero_point.shape) == 1
    message: y_scale and y_zero_point must have one value
outputs:
  y:
    doc: The quantised products.
    dtype: T3
    shape: product_shape
compute: |
  left = widened(a, (*a_lead[:-1], m, depth))
  right = widened(b, (*b_stack, depth, n))
  left[...] = left - by_row(a_zero_point)
  right[...] = right - b_zero_point
  totals = zeros((*stack, m, n), int32)
  multiply(totals, left, right)
  factor = by_row(a_scale) * b_scale / reshape(y_scale, (1,))[0]
  result = reshape(y, (*stack, m, n))
  result[...] = quantize(float(totals) * factor, reshape(y_zero_point, (1,))[0], T3)
examples:
  - doc: The sums 25399 and 302 are quartered and rounded, and 10 is added.
    inputs:
      a: {dtype: uint8, data: [[0, 255], [3, 4]]}
      a_scale: {dtype: float32, data: 0.5}
      a_zero_point: {dtype: uint8, data: 1}
      b: {dtype: int8, data: [[1], [100]]}
      b_scale: {dtype: float32, data: 1}
      b_zero_point: {dtype: int8, data: 0}
      y_scale: {dtype: float32, data: 2}
      y_zero_point: {dtype: uint8, data: 10}
    outputs:
      y: [[255], [86]]
