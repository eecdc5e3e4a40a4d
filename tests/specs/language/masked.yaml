op: Masked
doc: A dtype test beside a type variable that another decides, and `and` over an optional tensor.
dtypes:
  - {T: float16, Wide: float32, Mask: [bool, float16]}
  - {T: float64, Wide: float64, Mask: [bool]}
inputs:
  x: {dtype: T, shape: [n]}
  mask: {dtype: Mask, shape: [n]}
  limit: {dtype: T, shape: [n], optional: true}
outputs:
  y: {dtype: Wide, shape: [n]}
  over: {dtype: bool, shape: [n]}
compute: |
  y = where(mask, x, -inf) if Mask == bool else x + mask
  over = limit is not None and x > limit
