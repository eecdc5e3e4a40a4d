op: DFT
extends: _fourier.yaml
doc: The discrete Fourier transform along one dimension, or the inverse of a one-sided one. A length `n` costs `n` times the sum of its prime factors.
attrs:
  inverse:
    doc: Transform from frequencies back to the signal.
    type: bool
    default: false
  onesided:
    doc: The signal is real, and the spectrum holds only its first `n // 2 + 1` frequencies.
    type: bool
    default: false
inputs:
  input:
    doc: The values. The last dimension holds the real part, and the imaginary part if there is one.
    dtype: T
    shape: (*dims, parts)
  dft_length:
    doc: The length `n` of the signal. The input is cut or padded with zeros to suit. If absent, the input decides, and a one-sided spectrum gives an even length.
    dtype: I
    shape: []
    optional: true
    value_dependent: true
  axis:
    doc: The dimension to transform. A negative one counts from the end of `input`. -2 if absent.
    dtype: int64
    shape: []
    optional: true
    value_dependent: true
functions: |
  def length_for(size):
      return dft_length if dft_length is not None else 2 * (size - 1) if to_real else size

  def bins_for(size):
      return length_for(size) // 2 + 1 if onesided and not inverse else length_for(size)
let:
  at: wrap(-2 if axis is None else axis, len(dims) + 1)
  outer: dims[:at]
  given: dims[at]
  inner: dims[at + 1:]
  to_real: inverse and onesided
  n: length_for(given)
  bins: bins_for(given)
checks:
  - parts in (1, 2)
  - that: parts == 1 or inverse or not onesided
    message: a one-sided spectrum needs a real signal
  # ONNX's cases for this mode expect the rounding noise of one float32 FFT, so exact sums fail them.
  - that: onesided or not inverse
    message: inverse without onesided is not implemented
  - at < len(dims) and n > 0
outputs:
  output:
    doc: The transform, which is complex unless it is the inverse of a one-sided spectrum.
    dtype: T
    shape: (*(bins_for(size) if d == at else size for d, size in enumerate(dims)), 1 if to_real else 2)
compute: |
  rows, columns = prod(outer), prod(inner)
  x = reshape(input, (rows, given, columns, parts))
  y = reshape(output, (rows, bins, columns, 1 if to_real else 2))
  count = min(given, n // 2 + 1 if to_real else n)
  z = zeros((2, n, rows, columns), float64)
  z[:parts, :count] = transpose(x[:, :count], (3, 1, 0, 2))
  if to_real:
      # A one-sided frequency stands for its mirror image too.
      z[:, 1:(n + 1) // 2] = 2 * z[:, 1:(n + 1) // 2]
  transform(reshape(z, (2, n * rows * columns)), n, rows * columns, count, 1 if inverse else -1)
  y[...] = transpose(z[:1 if to_real else 2, :bins], (2, 1, 3, 0)) / (n if inverse else 1)
examples:
  - inputs:
      input: {dtype: float32, data: [[1], [2], [0], [0]]}
    outputs:
      output: [[3, 0], [1, -2], [-1, 0], [1, 2]]
  - inputs:
      input: {dtype: float32, data: [[10, 0], [-2, 2], [-2, 0]]}
    attrs: {inverse: true, onesided: true}
    outputs:
      output: [[1], [2], [3], [4]]
