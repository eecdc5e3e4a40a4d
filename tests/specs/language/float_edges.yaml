op: FloatEdges
doc: Remainders, roundings and extremes of floats.
dtypes: {T: [float32, float64]}
inputs:
  a: {dtype: T, shape: [n]}
  b: {dtype: T, shape: [n]}
outputs:
  y: {dtype: T, shape: [8, n]}
compute: |
  y[0] = a % b
  y[1] = fmod(a, b)
  y[2] = maximum(a, b)
  y[3] = minimum(a, b)
  y[4] = rint(a) + floor(b)
  y[5] = trunc(a) - ceil(b)
  y[6] = sign(a) * clip(b, -1, None)
  y[7] = isnan(a) + 2 * isinf(b)
