op: STFT
extends: _fourier.yaml
doc: The Fourier transform of each frame that a sliding window cuts from a signal. It is summed directly, so a frame of length `n` costs `n * n` steps.
attrs:
  onesided:
    doc: Give only the first `n // 2 + 1` frequencies. For a real signal the rest mirror them.
    type: bool
    default: true
inputs:
  signal:
    doc: The signals. The last dimension holds the real part, and the imaginary part if there is one.
    dtype: T
    shape: (batch, length, parts)
  frame_step:
    doc: How many samples apart the frames start.
    dtype: I
    shape: []
    value_dependent: true
  window:
    doc: Multiplies each frame.
    dtype: T
    shape: (width,)
    optional: true
  frame_length:
    doc: The length `n` of a frame. If absent, that of `window`, or else of the signal.
    dtype: I
    shape: []
    optional: true
    value_dependent: true
let:
  n: width if window is not None else frame_length if frame_length is not None else length
  step: int(frame_step)
  frames: (length - n) // step + 1
  bins: n // 2 + 1 if onesided else n
checks:
  - parts in (1, 2)
  - frame_length is None or frame_length == n
  - step > 0 and 0 < n <= length
outputs:
  output:
    doc: The complex spectrum of each frame.
    dtype: T
    shape: (batch, frames, bins, 2)
compute: |
  z = zeros((2, n, batch, frames), float64)
  for j in range(n):
      for part in range(parts):
          for b in range(batch):
              for f in range(frames):
                  value = signal[b, f * step + j, part]
                  z[part, j, b, f] = value if window is None else value * window[j]
  transform(reshape(z, (2, n * batch * frames)), n, batch * frames, n, -1)
  output = transpose(z[:, :bins], (2, 3, 1, 0))
examples:
  - inputs:
      signal: {dtype: float32, data: [[[1], [2], [4], [8]]]}
      frame_step: {dtype: int64, data: 2}
      frame_length: {dtype: int64, data: 2}
    outputs:
      output: [[[[3, 0], [-1, 0]], [[12, 0], [-4, 0]]]]
