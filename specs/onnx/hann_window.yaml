op: HannWindow
extends: _window.yaml
doc: The Hann window, one period of a cosine that rises from 0 to 1 and falls back.
functions: |
  def weight(phase):
      return 0.5 - 0.5 * cos(phase)
examples:
  - inputs:
      size: {dtype: int64, data: 5}
    attrs: {periodic: false}
    outputs:
      output: [0, 0.5, 1, 0.5, 0]
