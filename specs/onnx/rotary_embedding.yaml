op: RotaryEmbedding
doc: Rotates pairs of each head's features by angles that depend on the token's position.
dtypes:
  T: [float16, bfloat16, float32]
attrs:
  interleaved:
    doc: Pair neighbouring features, in place of the first half with the second.
    type: bool
    default: false
  num_heads:
    doc: The number of heads in a 3-D `X`.
    type: int
    default: null
  rotary_embedding_dim:
    doc: How many leading features of each head to rotate, or 0 for all. The rest are copied.
    type: int
    default: 0
inputs:
  X:
    doc: The features, `(batch, heads, tokens, size)` or `(batch, tokens, heads * size)`.
    dtype: T
    shape: (batch, *head_axis, tokens, width)
  cos_cache:
    doc: The cosine for each pair, `(positions, pairs)` with `position_ids` and `(batch, tokens, pairs)` without.
    dtype: T
    shape: (*table, pairs)
  sin_cache:
    doc: The sines, likewise.
    dtype: T
    shape: (*table, pairs)
  position_ids:
    doc: The row of the caches for each token.
    dtype: int64
    shape: (batch, tokens)
    optional: true
    index_into: prod(table)
let:
  packed: len(head_axis) == 0
  heads: head_axis[0] if not packed else 0 if num_heads is None else num_heads
  size: width // heads if packed else width
checks:
  - that: len(head_axis) <= 1
    message: X must be 3-D or 4-D
  - that: not packed or (heads > 0 and width % heads == 0)
    message: a 3-D X needs num_heads, which must divide its last dimension
  - 0 <= rotary_embedding_dim <= size
  - that: 2 * pairs == (size if rotary_embedding_dim == 0 else rotary_embedding_dim)
    message: the caches must have one column for every two rotated features
  - that: table == (batch, tokens) if position_ids is None else len(table) == 1
    message: the caches must be 2-D with position_ids, and have a row for each token without
outputs:
  Y:
    doc: The rotated features.
    dtype: T
    shape: X.shape
compute: |
  # The heads come either before the tokens or after them.
  ahead, behind = (1, heads) if packed else (heads, 1)
  x = reshape(X, (batch, ahead, tokens, behind, size))
  y = reshape(Y, (batch, ahead, tokens, behind, size))
  cosines = reshape(cos_cache, (prod(table), pairs))
  sines = reshape(sin_cache, (prod(table), pairs))

  def rotate(b, g, t, h, row, step, gap):
      # Pair `k` is the features `k * step` and `k * step + gap`.
      for k in range(pairs):
          u, v = x[b, g, t, h, k * step], x[b, g, t, h, k * step + gap]
          y[b, g, t, h, k * step] = cosines[row, k] * u - sines[row, k] * v
      for k in range(pairs):
          u, v = x[b, g, t, h, k * step], x[b, g, t, h, k * step + gap]
          y[b, g, t, h, k * step + gap] = sines[row, k] * u + cosines[row, k] * v

  for b in range(batch):
      for g in range(ahead):
          for t in range(tokens):
              row = b * tokens + t if position_ids is None else position_ids[b, t]
              for h in range(behind):
                  if interleaved:
                      rotate(b, g, t, h, row, 2, 1)
                  else:
                      rotate(b, g, t, h, row, 1, pairs)
                  for k in range(2 * pairs, size):
                      y[b, g, t, h, k] = x[b, g, t, h, k]
examples:
  - doc: Position 1 is a quarter turn, and position 0 none.
    inputs:
      X: {dtype: float32, data: [[[[1, 2], [3, 4]]]]}
      cos_cache: {dtype: float32, data: [[1], [0]]}
      sin_cache: {dtype: float32, data: [[0], [1]]}
      position_ids: {dtype: int64, data: [[1, 0]]}
    outputs:
      Y: [[[[-2, 1], [3, 4]]]]
