# One recurrent layer. An op sets `gates`, and runs its cell along each sequence in each direction.
dtypes:
  T: float
attrs:
  direction:
    doc: Which way to read the sequences. `bidirectional` reads forward and then in reverse, each with its own weights.
    type: enum
    values: [forward, reverse, bidirectional]
    default: forward
  hidden_size:
    doc: If given, it must equal the last dimension of `R`.
    type: int
    default: null
  layout:
    doc: Make the batch the first dimension of `X`, of the states and of `Y`.
    type: bool
    default: false
  clip:
    doc: If given, what goes into a gate's activation is limited to this size.
    type: float
    default: null
inputs:
  X:
    doc: The sequences, `(steps, batch, features)`.
    dtype: T
    shape: (major, minor, features)
  W:
    doc: The weights of the input, one gate below another.
    dtype: T
    shape: (ways, gates * hidden, features)
  R:
    doc: The weights of the hidden state, one gate below another.
    dtype: T
    shape: (ways, gates * hidden, width)
  B:
    doc: The biases that go with `W`, then those that go with `R`. 0 if absent.
    dtype: T
    shape: (ways, 2 * gates * hidden)
    optional: true
  sequence_lens:
    doc: The length of each sequence, if they do not all fill `X`.
    dtype: int32
    shape: (batch,)
    optional: true
    index_into: steps + 1
  initial_h:
    doc: The first hidden state, `(directions, batch, hidden)`. 0 if absent.
    dtype: T
    shape: state_shape
    optional: true
let:
  hidden: width if hidden_size is None else hidden_size
  steps: minor if layout else major
  batch: major if layout else minor
  ways: 2 if direction == "bidirectional" else 1
  # The attr is known even when the weights' shapes are not.
  units: hidden if hidden_size is None else hidden_size
  state_shape: (batch, ways, units) if layout else (ways, batch, units)
checks:
  - that: width == hidden
    message: hidden_size must be the last dimension of R
  - clip is None or clip >= 0
outputs:
  Y:
    doc: The hidden state at every step, `(steps, directions, batch, hidden)`. It is 0 past the end of a sequence.
    dtype: T
    shape: (batch, steps, ways, units) if layout else (steps, ways, batch, units)
    optional: true
  Y_h:
    doc: The last hidden state, shaped like `initial_h`.
    dtype: T
    shape: state_shape
    optional: true
functions: |
  def length(b):
      return steps if sequence_lens is None else sequence_lens[b]

  def moment(w, b, step):
      return length(b) - 1 - step if direction == "reverse" or w == 1 else step

  def state_at(w, b):
      return (b, w) if layout else (w, b)

  def first_hidden(w, b):
      return [0 if initial_h is None else initial_h[*state_at(w, b), j] for j in range(hidden)]

  def from_input(w, b, t, gate, j):
      row, token = gate * hidden + j, (b, t) if layout else (t, b)
      total = sum(W[w, row, k] * X[*token, k] for k in range(features))
      return total if B is None else total + B[w, row]

  def from_hidden(w, h, gate, j):
      row = gate * hidden + j
      total = sum(R[w, row, k] * h[k] for k in range(hidden))
      return total if B is None else total + B[w, gates * hidden + row]

  def limited(v):
      return v if clip is None else clip(v, -clip, clip)

  def record(w, b, t, h):
      if Y is not None:
          at = (b, t, w) if layout else (t, w, b)
          for j in range(hidden):
              Y[*at, j] = h[j]

  def record_last(w, b, h):
      if Y_h is not None:
          for j in range(hidden):
              Y_h[*state_at(w, b), j] = h[j]
