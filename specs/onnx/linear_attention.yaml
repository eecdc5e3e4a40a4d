op: LinearAttention
doc: >-
  Attention as a recurrence. For each token, a head's state matrix `S` gains `outer(key, value)`,
  and the output is `scale * query @ S`. The state is kept in float32.
dtypes:
  - {T: [float16, bfloat16, float32], S: T}
  - {T: [float16, bfloat16], S: float32}
  - {T: [float16, bfloat16, float32], S: [float16, bfloat16], infer_only: true}
attrs:
  q_num_heads:
    doc: The number of heads in `query`, a multiple of `kv_num_heads`. Neighbours share a state.
    type: int
  kv_num_heads:
    doc: The number of heads in `key`.
    type: int
  v_num_heads:
    doc: >-
      The number of heads in `value` and in the state, or 0 for `kv_num_heads`. Otherwise it is a
      multiple of `kv_num_heads`, which `q_num_heads` must then equal.
    type: int
    default: 0
  update_rule:
    doc: >-
      The gated rules first multiply `S` by `exp(decay)`. The delta rules store
      `beta * (value - key @ S)` in place of the value.
    type: enum
    values: [linear, gated, delta, gated_delta]
    default: gated_delta
  scale:
    doc: Multiplies the output. 0 stands for `1 / sqrt(key size)`.
    type: float
    default: 0.0
  chunk_size:
    doc: A tuning hint, which has no effect.
    type: int
    default: 64
inputs:
  query:
    doc: The queries, one head after another in the last dimension.
    dtype: T
    shape: (batch, tokens, q_num_heads * k_size)
  key:
    doc: The keys, likewise.
    dtype: T
    shape: (batch, tokens, k_width)
  value:
    doc: The values, likewise.
    dtype: T
    shape: (batch, tokens, v_width)
  past_state:
    doc: The state before the first token. 0 if absent.
    dtype: S
    shape: (batch, heads, k_size, v_size)
    optional: true
  decay:
    doc: For the gated rules, the log of the share of the state that is kept, for each head or each row of each.
    dtype: T
    shape: (batch, tokens, decays)
    optional: true
  beta:
    doc: For the delta rules, the rate of the update, for all heads or for each.
    dtype: T
    shape: (batch, tokens, rates)
    optional: true
let:
  heads: kv_num_heads if v_num_heads == 0 else v_num_heads
  out_heads: q_num_heads if v_num_heads == 0 else v_num_heads
  k_size: k_width // max(kv_num_heads, 1)
  v_size: v_width // max(heads, 1)
checks:
  - q_num_heads > 0 and kv_num_heads > 0 and q_num_heads % kv_num_heads == 0
  - v_num_heads == 0 or (v_num_heads > 0 and q_num_heads == kv_num_heads and v_num_heads % kv_num_heads == 0)
  - that: k_size > 0 and v_size > 0 and k_width % kv_num_heads == 0 and v_width % heads == 0
    message: key and value must divide into heads that are not empty
  - that: (decay is not None) == (update_rule in ("gated", "gated_delta"))
    message: the gated rules need decay, and the others take none
  - that: (beta is not None) == (update_rule in ("delta", "gated_delta"))
    message: the delta rules need beta, and the others take none
  - that: decay is None or decays in (heads, heads * k_size)
    message: decay must have a value for each head, or for each row of each head
  - that: beta is None or rates in (1, heads)
    message: beta must have one value, or one for each head
outputs:
  output:
    doc: The result, one head after another in the last dimension.
    dtype: T
    shape: (batch, tokens, out_heads * v_size)
  present_state:
    doc: The state after the last token.
    dtype: S
    shape: (batch, heads, k_size, v_size)
  states:
    doc: The state after each token.
    dtype: S
    shape: (batch, tokens, heads, k_size, v_size)
    optional: true
compute: |
  def read(state, vectors, b, t, head):
      return [sum(vectors[b, t, head * k_size + i] * state[i, j] for i in range(k_size))
              for j in range(v_size)]

  factor = cast(1 / sqrt(k_size) if scale == 0 else scale, float32)
  readers = out_heads // heads
  for b in range(batch):
      for h in range(heads):
          g = h // (heads // kv_num_heads)
          state = zeros((k_size, v_size), float32)
          if past_state is not None:
              for i, j in ndindex((k_size, v_size)):
                  state[i, j] = past_state[b, h, i, j]
          for t in range(tokens):
              if decay is not None:
                  for i in range(k_size):
                      kept = exp(decay[b, t, h if decays == heads else h * k_size + i])
                      for j in range(v_size):
                          state[i, j] *= kept
              news = [value[b, t, h * v_size + j] for j in range(v_size)]
              if beta is not None:
                  known = read(state, key, b, t, g)
                  for j in range(v_size):
                      news[j] = beta[b, t, h % rates] * (news[j] - known[j])
              for i in range(k_size):
                  for j in range(v_size):
                      state[i, j] += key[b, t, g * k_size + i] * news[j]
              for k in range(readers):
                  answer = read(state, query, b, t, g * readers + k)
                  for j in range(v_size):
                      output[b, t, (h * readers + k) * v_size + j] = factor * answer[j]
              if states is not None:
                  for i, j in ndindex((k_size, v_size)):
                      states[b, t, h, i, j] = state[i, j]
          for i, j in ndindex((k_size, v_size)):
              present_state[b, h, i, j] = state[i, j]
examples:
  - doc: The state becomes `2 * 3`, and then `6 + 1 * 4`.
    inputs:
      query: {dtype: float32, data: [[[1], [10]]]}
      key: {dtype: float32, data: [[[2], [1]]]}
      value: {dtype: float32, data: [[[3], [4]]]}
    attrs: {q_num_heads: 1, kv_num_heads: 1, update_rule: linear}
    outputs:
      output: [[[6], [100]]]
      present_state: [[[[10]]]]
