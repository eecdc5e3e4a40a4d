op: BlackmanWindow
extends: _window.yaml
doc: The Blackman window, a sum of a constant and two cosines.
functions: |
  def weight(phase):
      return 0.42 - 0.5 * cos(phase) + 0.08 * cos(2 * phase)
examples:
  - inputs:
      size: {dtype: int64, data: 5}
    attrs: {periodic: false}
    outputs:
      output: [0, 0.34, 1, 0.34, 0]
