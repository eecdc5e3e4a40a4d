op: HammingWindow
extends: _window.yaml
doc: The Hamming window, one period of a cosine that stays above 0.
attrs:
  alpha:
    doc: The level that the cosine swings around.
    type: float
    default: 0.54
  beta:
    doc: How far it swings.
    type: float
    default: 0.46
functions: |
  def weight(phase):
      return alpha - beta * cos(phase)
examples:
  - inputs:
      size: {dtype: int64, data: 5}
    attrs: {periodic: false}
    outputs:
      output: [0.08, 0.54, 1, 0.54, 0.08]
