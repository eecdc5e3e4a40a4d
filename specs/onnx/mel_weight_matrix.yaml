op: MelWeightMatrix
doc: Triangular filters, evenly spaced on the mel scale. A one-sided spectrum times this matrix is a mel spectrum.
dtypes:
  I: [int32, int64]
  F: float
attrs:
  output_datatype:
    doc: The dtype of the result.
    type: dtype
    values: float
    default: float32
inputs:
  num_mel_bins:
    doc: The number of filters.
    dtype: I
    shape: []
    value_dependent: true
  dft_length:
    doc: The length of the transform that gave the spectrum.
    dtype: I
    shape: []
    value_dependent: true
  sample_rate:
    doc: The signal's samples per second.
    dtype: I
    shape: []
  lower_edge_hertz:
    doc: Where the first filter starts.
    dtype: F
    shape: []
  upper_edge_hertz:
    doc: The top of the range that the filters share.
    dtype: F
    shape: []
let:
  filters: int(num_mel_bins)
  bins: dft_length // 2 + 1
outputs:
  output:
    doc: A column of weights for each filter.
    dtype: output_datatype
    shape: (bins, filters)
compute: |
  def mel(hertz):
      return log1p(cast(hertz[()], float64) / 700)

  low = mel(lower_edge_hertz)
  step = (mel(upper_edge_hertz) - low) / (filters + 2)

  def edge(k):
      hertz = 700 * expm1(low + k * step)
      return cast(floor((dft_length[()] + 1.0) * hertz / sample_rate[()]), int64)

  for m in range(filters):
      left, peak, right = edge(m), edge(m + 1), edge(m + 2)
      for k in range(max(min(left, peak), 0), min(max(peak, right), bins - 1) + 1):
          if k == peak:
              output[k, m] = 1
          elif left < k < peak:
              output[k, m] = (k - left) / (peak - left)
          elif peak < k < right:
              output[k, m] = (right - k) / (right - peak)
examples:
  - inputs:
      num_mel_bins: {dtype: int64, data: 1}
      dft_length: {dtype: int64, data: 14}
      sample_rate: {dtype: int64, data: 2000}
      lower_edge_hertz: {dtype: float32, data: 0}
      upper_edge_hertz: {dtype: float32, data: 1000}
    outputs:
      output: [[0], [1], [0.6666667], [0.3333333], [0], [0], [0], [0]]
