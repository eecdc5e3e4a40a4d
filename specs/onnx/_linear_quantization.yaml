# Scales for a whole tensor, for each index along an axis, or for each block along it.
# An op names the shapes `dims`, `scales` and `zero_points`, and defines `parameters` and `convert`.
attrs:
  axis:
    doc: The dimension along which the scale varies. A negative one counts from the end.
    type: int
    default: 1
  block_size:
    doc: If positive, the scale has the rank of `x`, and one entry for each block of this length along `axis`.
    type: int
    default: 0
let:
  is_single: block_size == 0 and len(scales) <= 1 and prod(scales) == 1
  at: wrap(axis, len(dims))
checks:
  - block_size >= 0
  - that: >-
      is_single or scales == ((dims[at],) if block_size == 0
      else (*dims[:at], ceil_div(dims[at], block_size), *dims[at + 1:]))
    message: the scale must have one value, one for each index along axis, or one for each block
  - that: zero_points == scales or (is_single and len(zero_points) <= 1 and prod(zero_points) == 1)
    message: the zero point must have the shape of the scale
compute: |
  if is_single:
      scale, zero = parameters(0)
      for i in range(prod(dims)):
          reshape(y, (prod(dims),))[i] = convert(reshape(x, (prod(dims),))[i], scale, zero)
  else:
      outer, n, inner = prod(dims[:at]), dims[at], prod(dims[at + 1:])
      source = reshape(x, (outer, n, inner))
      result = reshape(y, (outer, n, inner))
      for o in range(outer):
          for k in range(n):
              if block_size == 0:
                  scale, zero = parameters(k)
                  for i in range(inner):
                      result[o, k, i] = convert(source[o, k, i], scale, zero)
              else:
                  block = o * ceil_div(n, block_size) + k // block_size
                  for i in range(inner):
                      scale, zero = parameters(block * inner + i)
                      result[o, k, i] = convert(source[o, k, i], scale, zero)
