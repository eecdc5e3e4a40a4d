op: GRU
doc: >-
  A layer of gated recurrent units. The gates are update, reset and candidate, in that order, and
  each step sets `h = (1 - update) * candidate + update * h`.
extends: _recurrent.yaml
attrs:
  linear_before_reset:
    doc: Apply the reset gate to `R @ h` and its bias, not to `h`.
    type: bool
    default: false
let:
  gates: "3"
compute: |
  def gate(w, b, t, h, g):
      return [sigmoid(limited(from_input(w, b, t, g, j) + from_hidden(w, h, g, j))) for j in range(hidden)]

  for w in range(ways):
      for b in range(batch):
          h = first_hidden(w, b)
          for step in range(length(b)):
              t = moment(w, b, step)
              update = gate(w, b, t, h, 0)
              reset = gate(w, b, t, h, 1)
              seen = [h[j] if linear_before_reset else reset[j] * h[j] for j in range(hidden)]
              for j in range(hidden):
                  memory = from_hidden(w, seen, 2, j) * (reset[j] if linear_before_reset else 1)
                  candidate = tanh(limited(from_input(w, b, t, 2, j) + memory))
                  h[j] = (1 - update[j]) * candidate + update[j] * h[j]
              record(w, b, t, h)
          record_last(w, b, h)
examples:
  - doc: Both gates are half open, so the state is `(tanh(1 + 4 / 2) + 4) / 2`.
    inputs:
      X: {dtype: float32, data: [[[1]]]}
      W: {dtype: float32, data: [[[0], [0], [1]]]}
      R: {dtype: float32, data: [[[0], [0], [1]]]}
      initial_h: {dtype: float32, data: [[[4]]]}
    outputs:
      Y_h: [[[2.497527]]]
