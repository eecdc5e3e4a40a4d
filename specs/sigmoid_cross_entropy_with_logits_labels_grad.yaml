op: SigmoidCrossEntropyWithLogitsLabelsGrad
doc: The gradient of sigmoid cross entropy with respect to the target probabilities.
dtypes:
  T: [float16, float32, float64]
inputs:
  x:
    doc: The logits.
    dtype: T
    shape: (*dims,)
  dout:
    doc: The gradient of each element's loss.
    dtype: T
    shape: (*dims,)
outputs:
  dy:
    doc: The gradient of the targets.
    dtype: T
    shape: dims
compute: dy = -x * dout
examples:
  - inputs:
      x: {dtype: float32, data: [1, -2]}
      dout: {dtype: float32, data: [3, 0.5]}
    outputs:
      dy: [-3, 1]
