op: LSTM
doc: >-
  A layer of long short-term memory. The gates are input, output, forget and candidate, in that
  order, and each step sets `c = forget * c + input * candidate` and `h = output * tanh(c)`.
extends: _recurrent.yaml
attrs:
  input_forget:
    doc: Use 1 minus the input gate as the forget gate.
    type: bool
    default: false
inputs:
  initial_c:
    doc: The first cell state, shaped like `initial_h`. 0 if absent.
    dtype: T
    shape: state_shape
    optional: true
  P:
    doc: The weights of the cell state in the input, output and forget gates. 0 if absent.
    dtype: T
    shape: (ways, 3 * hidden)
    optional: true
let:
  gates: "4"
outputs:
  Y_c:
    doc: The last cell state, shaped like `initial_h`.
    dtype: T
    shape: state_shape
    optional: true
compute: |
  def gate(w, drive, c, g, j):
      peephole = 0 if P is None else P[w, g * hidden + j] * c[j]
      return sigmoid(limited(drive[g * hidden + j] + peephole))

  for w in range(ways):
      for b in range(batch):
          h = first_hidden(w, b)
          c = [0 if initial_c is None else initial_c[*state_at(w, b), j] for j in range(hidden)]
          for step in range(length(b)):
              t = moment(w, b, step)
              drive = [from_input(w, b, t, g, j) + from_hidden(w, h, g, j)
                       for g in range(gates) for j in range(hidden)]
              for j in range(hidden):
                  admit = gate(w, drive, c, 0, j)
                  keep = 1 - admit if input_forget else gate(w, drive, c, 2, j)
                  c[j] = keep * c[j] + admit * tanh(limited(drive[3 * hidden + j]))
                  h[j] = gate(w, drive, c, 1, j) * tanh(c[j])
              record(w, b, t, h)
          record_last(w, b, h)
          if Y_c is not None:
              for j in range(hidden):
                  Y_c[*state_at(w, b), j] = c[j]
examples:
  - doc: All gates are half open, so `c` is `(2 + tanh(1)) / 2` and `h` is `tanh(c) / 2`.
    inputs:
      X: {dtype: float32, data: [[[1]]]}
      W: {dtype: float32, data: [[[0], [0], [0], [1]]]}
      R: {dtype: float32, data: [[[0], [0], [0], [0]]]}
      initial_c: {dtype: float32, data: [[[2]]]}
    outputs:
      Y_h: [[[0.440565]]]
      Y_c: [[[1.380797]]]
