op: Fill
attrs:
  shape: {type: ints}
  to: {type: dtype, values: [int32, bfloat16, float32], default: float32}
  terms: {type: floats, default: [1]}
  offset: {type: int, default: null}
  scale: {type: float, default: 1}
  mode: {type: enum, values: [plus, minus], default: plus}
  twice: {type: bool, default: false}
outputs:
  y: {dtype: to, shape: shape}
compute: |
  value = sum(terms) * scale * (2 if twice else 1) + (0 if offset is None else offset)
  y = value if mode == "plus" else -value
