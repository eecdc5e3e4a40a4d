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
  for w in range(ways):
      h = zeros((batch, hidden), Wide)
      states = zeros((steps, batch, hidden), Wide)
      drive = zeros((major * minor, gates * hidden), Wide)
      weights = zeros((hidden, gates * hidden), Wide)
      memory = zeros((batch, gates * hidden), Wide)
      begin(w, h, drive, weights)
      opened, seen = zeros((batch, 2 * hidden), Wide), zeros((batch, hidden), Wide)
      for step in range(steps):
          from_hidden(memory, w, weights, h, 0, 2)
          for b in range(batch):
              if step < length(b):
                  i = token(b, moment(w, b, step))
                  for row in range(2 * hidden):
                      opened[b, row] = sigmoid(limited(drive[i, row] + memory[b, row]))
                  for j in range(hidden):
                      seen[b, j] = h[b, j] * where(linear_before_reset, 1, opened[b, hidden + j])
          from_hidden(memory, w, weights, seen, 2, 1)
          for b in range(batch):
              if step < length(b):
                  t = moment(w, b, step)
                  for j in range(hidden):
                      update, reset = opened[b, j], opened[b, hidden + j]
                      kept = memory[b, 2 * hidden + j] * where(linear_before_reset, reset, 1)
                      candidate = tanh(limited(drive[token(b, t), 2 * hidden + j] + kept))
                      h[b, j] = (1 - update) * candidate + update * h[b, j]
                      states[t, b, j] = h[b, j]
      finish(w, h, states)
examples:
  - doc: Both gates are half open, so the state is `(tanh(1 + 4 / 2) + 4) / 2`.
    inputs:
      X: {dtype: float32, data: [[[1]]]}
      W: {dtype: float32, data: [[[0], [0], [1]]]}
      R: {dtype: float32, data: [[[0], [0], [1]]]}
      initial_h: {dtype: float32, data: [[[4]]]}
    outputs:
      Y_h: [[[2.497527]]]
