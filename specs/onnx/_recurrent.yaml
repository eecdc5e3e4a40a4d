# One recurrent layer. An op sets `gates`, and runs its cell along each sequence in each direction.
dtypes:
  - {T: [float16, bfloat16, float32], Wide: float32}
  - {T: float64, Wide: float64}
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
  # The transposes that put the direction first, and the step before the sequence.
  state_order: (1, 0, 2) if layout else (0, 1, 2)
  output_order: (2, 1, 0, 3) if layout else (1, 0, 2, 3)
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

  def token(b, t):
      return b * steps + t if layout else t * batch + b

  def begin(w, h, drive, weights):
      # `drive` gets the inputs' share of every gate at every step, in the order of `X`.
      if initial_h is not None:
          h[...] = transpose(initial_h, state_order)[w, ...]
      weights[...] = transpose(R[w])
      x = reshape(X, (major * minor, features))
      for i in range(major * minor):
          for row in range(gates * hidden):
              total = sum(x[i, k] * W[w, row, k] for k in range(features))
              drive[i, row] = total if B is None else total + B[w, row]

  def from_hidden(result, w, weights, h, first, count):
      # For `count` gates, from gate `first` on.
      for b in range(batch):
          for j in range(count * hidden):
              row = first * hidden + j
              total = sum(h[b, k] * weights[k, row] for k in range(hidden))
              result[b, row] = total if B is None else total + B[w, gates * hidden + row]

  def limited(v):
      return v if clip is None else clip(v, -clip, clip)

  def finish(w, h, states):
      if Y is not None:
          transpose(Y, output_order)[w, ...] = states
      if Y_h is not None:
          transpose(Y_h, state_order)[w, ...] = h
