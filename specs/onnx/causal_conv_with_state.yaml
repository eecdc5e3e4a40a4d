op: CausalConvWithState
doc: Convolves each channel with its own kernel over the samples so far. The state carries them from one chunk to the next.
dtypes:
  T: [float16, bfloat16, float32]
attrs:
  activation:
    doc: "`silu` and `swish` both turn each result `z` into `z * sigmoid(z)`."
    type: enum
    values: [none, silu, swish]
    default: none
  dilation:
    doc: The spacing of the kernel.
    type: int
    default: 1
inputs:
  input:
    doc: The new samples.
    dtype: T
    shape: (batch, channels, length)
  weight:
    doc: The kernels. The last tap meets the current sample.
    dtype: T
    shape: (channels, 1, taps)
  bias:
    doc: A bias for each channel.
    dtype: T
    shape: [channels]
    optional: true
  past_state:
    doc: The samples just before `input`, oldest first. 0 if absent.
    dtype: T
    shape: (batch, channels, history)
    optional: true
let:
  history: (taps - 1) * dilation
checks:
  - taps > 0 and dilation > 0
outputs:
  output:
    doc: One result for each new sample.
    dtype: T
    shape: (batch, channels, length)
  present_state:
    doc: The latest samples, to pass as the next `past_state`.
    dtype: T
    shape: (batch, channels, history)
compute: |
  for b in range(batch):
      for c in range(channels):
          samples = zeros((history + length,), float32)
          if past_state is not None:
              for t in range(history):
                  samples[t] = past_state[b, c, t]
          for t in range(length):
              samples[history + t] = input[b, c, t]
          shift = 0 if bias is None else bias[c]
          for t in range(length):
              z = sum(weight[c, 0, k] * samples[t + k * dilation] for k in range(taps)) + shift
              output[b, c, t] = z if activation == "none" else z * sigmoid(z)
          for t in range(history):
              present_state[b, c, t] = samples[length + t]
examples:
  - inputs:
      input: {dtype: float32, data: [[[1, 2, 3]]]}
      weight: {dtype: float32, data: [[[10, 1]]]}
      past_state: {dtype: float32, data: [[[7]]]}
    outputs:
      output: [[[71, 12, 23]]]
      present_state: [[[3]]]
