op: Dropout
doc: Dropout as it acts in inference, where it drops nothing. Training needs random numbers, and is refused unless `ratio` is 0.
dtypes:
  T: float
  R: float
attrs:
  seed:
    doc: Has no effect.
    type: int
    default: null
inputs:
  data:
    doc: The activations.
    dtype: T
  ratio:
    doc: The share to drop in training. 0.5 if absent.
    dtype: R
    shape: []
    optional: true
  training_mode:
    doc: Whether this is training. False if absent.
    dtype: bool
    shape: []
    optional: true
outputs:
  output:
    doc: A copy of `data`.
    dtype: T
    shape: data.shape
  mask:
    doc: Which elements were kept, and that is all of them.
    dtype: bool
    shape: data.shape
    optional: true
compute: |
  if training_mode is not None and training_mode[()]:
      assert ratio is not None and ratio[()] == 0, "training_mode is not implemented"
  output = data
  if mask is not None:
      mask = True
examples:
  - inputs:
      data: {dtype: float32, data: [1, 2, 3]}
      ratio: {dtype: float32, data: 0.5}
    outputs:
      output: [1, 2, 3]
      mask: [true, true, true]
  - inputs:
      data: {dtype: float32, data: [1, 2, 3]}
      training_mode: {dtype: bool, data: true}
    error: ValueError
