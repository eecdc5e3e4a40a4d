op: Attention
doc: >-
  Scaled dot-product attention, `softmax(scale * Q @ K.T + bias) @ V`, for each head. Several query
  heads may share a key head. A query that may see no key gives zeros.
dtypes:
  - {T: [float16, bfloat16, float32], Mask: T, Score: float32}
  - {T: [float16, bfloat16, float32], Mask: bool, Score: float32}
  - {T: float64, Mask: [float64, bool], Score: float64}
attrs:
  is_causal:
    doc: >-
      Hide the keys that come after a query's position. The first query stands right after
      `past_key`; with `nonpad_kv_seqlen`, the last query stands at the last real key.
    type: bool
    default: false
  q_num_heads:
    doc: The number of heads in `Q`. Needed with 3-D inputs.
    type: int
    default: null
  kv_num_heads:
    doc: The number of heads in `K` and `V`, a divisor of that in `Q`. Needed with 3-D inputs.
    type: int
    default: null
  scale:
    doc: Multiplies the dot products. If absent, `1 / sqrt(head size)`.
    type: float
    default: null
  softcap:
    doc: If positive, each score `s` becomes `softcap * tanh(s / softcap)` before it is masked.
    type: float
    default: 0.0
  left_window_size:
    doc: How many keys before its position a query may see, or -1 for all.
    type: int
    default: -1
  right_window_size:
    doc: How many keys after its position a query may see, or -1 for all.
    type: int
    default: -1
  softmax_precision:
    doc: >-
      The least precision of the softmax, as ONNX numbers its dtypes: 1 for float32, 10 for
      float16, 11 for float64, 16 for bfloat16.
    type: int
    default: null
  qk_matmul_output_mode:
    doc: What `qk_matmul_output` holds. 0 is the scaled scores, 1 those capped, 2 those masked, 3 their softmax.
    type: int
    default: 0
inputs:
  Q:
    doc: The queries, `(batch, heads, queries, size)` or `(batch, queries, heads * size)`.
    dtype: T
    shape: (batch, *q_heads, queries, q_width)
  K:
    doc: The keys, laid out like `Q`.
    dtype: T
    shape: (batch, *k_heads, fresh, k_width)
  V:
    doc: The values, laid out like `Q`. Their head size is their own.
    dtype: T
    shape: (batch, *k_heads, fresh, v_width)
  attn_mask:
    doc: >-
      True where a query may see a key, or floats to add to the scores. All dimensions but the last
      broadcast to `(batch, heads, queries)`. Keys beyond the end of the last are hidden.
    dtype: Mask
    shape: (*mask_lead, mask_width)
    optional: true
  past_key:
    doc: Cached keys, which go before `K`. Always 4-D.
    dtype: T
    shape: (batch, groups, _, size)
    optional: true
  past_value:
    doc: Cached values, which go before `V`. Always 4-D.
    dtype: T
    shape: (batch, groups, past, v_size)
    optional: true
  nonpad_kv_seqlen:
    doc: For each batch item, how many keys are real. The rest are hidden.
    dtype: int64
    shape: [batch]
    index_into: total + 1
    optional: true
let:
  packed: len(q_heads) == 0
  heads: (1, *q_heads)[-1] if q_num_heads is None else q_num_heads
  groups: (1, *k_heads)[-1] if kv_num_heads is None else kv_num_heads
  size: q_width // max(heads, 1) if packed else q_width
  v_size: v_width // max(groups, 1) if packed else v_width
  past: 0 if past_key is None else past_key.shape[2]
  total: fresh if past_key is None else past + fresh
  grid: (batch, heads, queries)
checks:
  - that: len(q_heads) <= 1 and len(k_heads) == len(q_heads)
    message: Q, K and V must all be 3-D or all be 4-D
  - that: >-
      q_num_heads is not None and kv_num_heads is not None if packed
      else q_heads == (heads,) and k_heads == (groups,)
    message: q_num_heads and kv_num_heads must be given with 3-D inputs, and agree with 4-D ones
  - that: heads > 0 and groups > 0 and heads % groups == 0
    message: the number of query heads must be a positive multiple of the number of key heads
  - that: >-
      (q_width, k_width, v_width) == (heads * size, groups * size, groups * v_size) if packed
      else k_width == size
    message: the inputs must divide into heads, those of Q and K of the same size
  - that: (past_key is None) == (past_value is None)
    message: past_key and past_value go together
  - that: past_key is None or nonpad_kv_seqlen is None
    message: nonpad_kv_seqlen cannot be used with past_key
  - that: attn_mask is None or (mask_width <= total and broadcast(grid, mask_lead) == grid)
    message: attn_mask must broadcast to (batch, heads, queries, at most the number of keys)
  - left_window_size >= -1 and right_window_size >= -1
  - softmax_precision is None or softmax_precision in (1, 10, 11, 16)
  - qk_matmul_output_mode in (0, 1, 2, 3)
outputs:
  Y:
    doc: For each query, the weighted mean of the values, laid out like `Q`.
    dtype: T
    shape: (batch, *q_heads, queries, heads * v_size if packed else v_size)
  present_key:
    doc: "`past_key` followed by `K`. Always 4-D."
    dtype: T
    shape: (batch, groups, total, size)
    optional: true
  present_value:
    doc: "`past_value` followed by `V`. Always 4-D."
    dtype: T
    shape: (batch, groups, total, v_size)
    optional: true
  qk_matmul_output:
    doc: The scores at the stage that `qk_matmul_output_mode` names.
    dtype: T
    shape: (batch, heads, queries, total)
    optional: true
compute: |
  def append(cache, tokens, width):
      if packed:
          cache[:, :, past:] = transpose(reshape(tokens, (batch, fresh, groups, width)), (0, 2, 1, 3))
      else:
          cache[:, :, past:] = reshape(tokens, (batch, groups, fresh, width))

  def add_mask(scores, b, h, i):
      if attn_mask is not None:
          mask = broadcast_to(attn_mask, (*grid, mask_width))
          for j in range(mask_width):
              bias = where(mask[b, h, i, j], 0, -inf) if mask_is_bool else mask[b, h, i, j]
              scores[i, j] = where(bias == -inf, -inf, scores[i, j] + bias)

  def visible(position, real):
      start = 0 if left_window_size < 0 else position - min(left_window_size, total + queries)
      reach = 0 if is_causal else right_window_size
      stop = real if reach < 0 else min(real, position + min(reach, total + queries) + 1)
      return start, stop if attn_mask is None else min(stop, mask_width)

  def softmax(scores, i, precision):
      peak = max(scores[i, j] for j in range(total))
      weights = [exp(cast(scores[i, j], precision) - peak) for j in range(total)]
      mass = sum(weights)
      for j in range(total):
          scores[i, j] = 0 if peak == -inf else weights[j] / mass

  def report(stage, scores, b, h, i):
      if qk_matmul_output is not None and qk_matmul_output_mode == stage:
          for j in range(total):
              qk_matmul_output[b, h, i, j] = scores[i, j]

  mask_is_bool = cast(2, Mask) == 1
  keys = zeros((batch, groups, total, size), T)
  values = zeros((batch, groups, total, v_size), T)
  if past_key is not None and past_value is not None:
      keys[:, :, :past] = past_key
      values[:, :, :past] = past_value
  append(keys, K, size)
  append(values, V, v_size)
  if present_key is not None:
      present_key = keys
  if present_value is not None:
      present_value = values

  q = reshape(Q, (batch, heads * queries, size))
  mixed = zeros((batch, heads, queries, v_size), T)
  factor = cast(1 / sqrt(size) if scale is None else scale, Score)
  for b in range(batch):
      for h in range(heads):
          g = h // (heads // groups)
          real = total if nonpad_kv_seqlen is None else nonpad_kv_seqlen[b]
          offset = past if nonpad_kv_seqlen is None else real - queries
          first, step = (h, heads) if packed else (h * queries, 1)
          scores = zeros((queries, total), Score)
          for i in range(queries):
              for j in range(total):
                  scores[i, j] = factor * sum(q[b, first + i * step, d] * keys[b, g, j, d]
                                              for d in range(size))
          for i in range(queries):
              report(0, scores, b, h, i)
              if softcap > 0:
                  for j in range(total):
                      scores[i, j] = softcap * tanh(scores[i, j] / softcap)
              report(1, scores, b, h, i)
              add_mask(scores, b, h, i)
              start, stop = visible(offset + i, real)
              for j in range(total):
                  scores[i, j] = where(start <= j < stop, scores[i, j], -inf)
              report(2, scores, b, h, i)
              if softmax_precision is not None and softmax_precision == 11:
                  softmax(scores, i, float64)
              else:
                  softmax(scores, i, Score)
              report(3, scores, b, h, i)
          for i in range(queries):
              for d in range(v_size):
                  mixed[b, h, i, d] = sum(scores[i, j] * values[b, g, j, d] for j in range(real))
  if packed:
      reshape(Y, (batch, queries, heads, v_size))[...] = transpose(mixed, (0, 2, 1, 3))
  else:
      reshape(Y, (batch, heads, queries, v_size))[...] = mixed
examples:
  - doc: The first query sees one key. The second sees both, and scores them 0 and 1.
    inputs:
      Q: {dtype: float32, data: [[[[1], [1]]]]}
      K: {dtype: float32, data: [[[[0], [1]]]]}
      V: {dtype: float32, data: [[[[10], [20]]]]}
    attrs: {is_causal: true}
    outputs:
      Y: [[[[10], [17.310586]]]]
  - doc: One step of decoding, where two query heads share a key head.
    inputs:
      Q: {dtype: float32, data: [[[0, 1]]]}
      K: {dtype: float32, data: [[[1]]]}
      V: {dtype: float32, data: [[[20]]]}
      past_key: {dtype: float32, data: [[[[0]]]]}
      past_value: {dtype: float32, data: [[[[10]]]]}
    attrs: {q_num_heads: 2, kv_num_heads: 1}
    outputs:
      Y: [[[15, 17.310586]]]
      present_value: [[[[10], [20]]]]
