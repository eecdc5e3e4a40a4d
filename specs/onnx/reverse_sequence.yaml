op: ReverseSequence
doc: Reverses the first steps of each sequence in a batch, and leaves the padding after them in place.
dtypes:
  T: any
attrs:
  batch_axis:
    doc: The dimension that counts sequences, 0 or 1.
    type: int
    default: 1
  time_axis:
    doc: The dimension that counts steps, the other of 0 and 1.
    type: int
    default: 0
inputs:
  input:
    doc: The padded sequences.
    dtype: T
    shape: (rows, columns, *inner)
  sequence_lens:
    doc: How many steps of each sequence to reverse.
    dtype: int64
    shape: [batch]
checks:
  - that: time_axis in (0, 1) and batch_axis == 1 - time_axis
    message: one of batch_axis and time_axis must be 0, and the other 1
  - that: batch == input.shape[batch_axis]
    message: sequence_lens must have one length for each sequence
outputs:
  Y:
    doc: The reversed sequences.
    dtype: T
    shape: input.shape
compute: |
  steps = rows if time_axis == 0 else columns
  for b in range(batch):
      assert 0 <= sequence_lens[b] <= steps, "a length is negative, or longer than the time axis"

  def source(t, b):
      return sequence_lens[b] - 1 - t if t < sequence_lens[b] else t

  for r in range(rows):
      for c in range(columns):
          row = source(r, c) if time_axis == 0 else r
          column = c if time_axis == 0 else source(c, r)
          for i in ndindex(inner):
              Y[r, c, *i] = input[row, column, *i]
examples:
  - inputs:
      input: {dtype: int32, data: [[1, 2, 3], [4, 5, 6]]}
      sequence_lens: {dtype: int64, data: [3, 2]}
    attrs: {batch_axis: 0, time_axis: 1}
    outputs:
      Y: [[3, 2, 1], [5, 4, 6]]
  - inputs:
      input: {dtype: int32, data: [[1], [2]]}
      sequence_lens: {dtype: int64, data: [3]}
    error: ValueError
