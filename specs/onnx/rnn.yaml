op: RNN
doc: A plain recurrent layer, `h = tanh(W @ x + R @ h + biases)` at each step.
extends: _recurrent.yaml
let:
  gates: "1"
compute: |
  for w in range(ways):
      for b in range(batch):
          h = first_hidden(w, b)
          for step in range(length(b)):
              t = moment(w, b, step)
              drive = [from_input(w, b, t, 0, j) + from_hidden(w, h, 0, j) for j in range(hidden)]
              for j in range(hidden):
                  h[j] = tanh(limited(drive[j]))
              record(w, b, t, h)
          record_last(w, b, h)
examples:
  - doc: The states are `tanh(1)` and `tanh(2 - tanh(1))`.
    inputs:
      X: {dtype: float32, data: [[[1]], [[2]]]}
      W: {dtype: float32, data: [[[1]]]}
      R: {dtype: float32, data: [[[-1]]]}
    outputs:
      Y: [[[[0.761594]]], [[[0.845000]]]]
      Y_h: [[[0.845000]]]
