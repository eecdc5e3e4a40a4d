op: RNN
doc: A plain recurrent layer, `h = tanh(W @ x + R @ h + biases)` at each step.
extends: _recurrent.yaml
let:
  gates: "1"
compute: |
  for w in range(ways):
      h = zeros((batch, hidden), Wide)
      states = zeros((steps, batch, hidden), Wide)
      drive = zeros((major * minor, gates * hidden), Wide)
      weights = zeros((hidden, gates * hidden), Wide)
      memory = zeros((batch, gates * hidden), Wide)
      begin(w, h, drive, weights)
      for step in range(steps):
          from_hidden(memory, w, weights, h, 0, 1)
          for b in range(batch):
              if step < length(b):
                  t = moment(w, b, step)
                  for j in range(hidden):
                      h[b, j] = tanh(limited(drive[token(b, t), j] + memory[b, j]))
                      states[t, b, j] = h[b, j]
      finish(w, h, states)
examples:
  - doc: The states are `tanh(1)` and `tanh(2 - tanh(1))`.
    inputs:
      X: {dtype: float32, data: [[[1]], [[2]]]}
      W: {dtype: float32, data: [[[1]]]}
      R: {dtype: float32, data: [[[-1]]]}
    outputs:
      Y: [[[[0.761594]]], [[[0.845000]]]]
      Y_h: [[[0.845000]]]
