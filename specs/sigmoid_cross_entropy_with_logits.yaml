op: SigmoidCrossEntropyWithLogits
doc: The cross entropy of sigmoid(x) against the probabilities `y`, element by element.
dtypes:
  T: [float16, float32, float64]
inputs:
  x:
    doc: The logits.
    dtype: T
    shape: (*dims,)
  y:
    doc: The target probabilities.
    dtype: T
    shape: (*dims,)
outputs:
  loss:
    doc: Each element's loss.
    dtype: T
    shape: dims
compute: |
  # In this form the exponential cannot overflow.
  loss = maximum(x, 0) - x * y + log1p(exp(-abs(x)))
grad:
  x: SigmoidCrossEntropyWithLogitsGrad(x, y, grad_loss)
  y: SigmoidCrossEntropyWithLogitsLabelsGrad(x, grad_loss)
examples:
  - inputs:
      x: {dtype: float32, data: [0, -200, 200, 2]}
      y: {dtype: float32, data: [1, 1, 1, 0.25]}
    outputs:
      loss: [0.693147, 200, 0, 1.626928]
