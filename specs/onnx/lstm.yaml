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
  def gate(w, sums, c, b, g, j):
      peephole = 0 if P is None else P[w, g * hidden + j] * c[b, j]
      return sigmoid(limited(sums[g * hidden + j] + peephole))

  for w in range(ways):
      h = zeros((batch, hidden), Wide)
      states = zeros((steps, batch, hidden), Wide)
      drive = zeros((major * minor, gates * hidden), Wide)
      weights = zeros((hidden, gates * hidden), Wide)
      memory = zeros((batch, gates * hidden), Wide)
      begin(w, h, drive, weights)
      c = zeros((batch, hidden), Wide)
      if initial_c is not None:
          c[...] = transpose(initial_c, state_order)[w, ...]
      for step in range(steps):
          from_hidden(memory, w, weights, h, 0, gates)
          for b in range(batch):
              if step < length(b):
                  t = moment(w, b, step)
                  sums = [drive[token(b, t), row] + memory[b, row] for row in range(gates * hidden)]
                  for j in range(hidden):
                      admit = gate(w, sums, c, b, 0, j)
                      keep = where(input_forget, 1 - admit, gate(w, sums, c, b, 2, j))
                      c[b, j] = keep * c[b, j] + admit * tanh(limited(sums[3 * hidden + j]))
                      h[b, j] = gate(w, sums, c, b, 1, j) * tanh(c[b, j])
                      states[t, b, j] = h[b, j]
      finish(w, h, states)
      if Y_c is not None:
          transpose(Y_c, state_order)[w, ...] = c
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
