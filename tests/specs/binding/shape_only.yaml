op: ShapeOnly
inputs:
  x: {dtype: float32}
  sizes: {dtype: int64, shape: [_], value_dependent: true}
outputs:
  y:
    dtype: float32
    shape: (*x.shape, sum(sizes))
