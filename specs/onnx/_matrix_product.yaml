# The shapes of NumPy's `matmul`. An op binds `(*a_lead, depth)` and `(*b_stack, depth, *columns)`.
let:
  stack: broadcast(a_lead[:-1], b_stack)
  rows: a_lead[-1:]
  m: prod(rows)
  n: prod(columns)
  product_shape: (*stack, *rows, *columns)
