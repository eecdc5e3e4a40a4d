op: Copies
dtypes:
  T: [float32, float64]
inputs:
  parts: {dtype: T, shape: [_], variadic: true}
outputs:
  copies:
    dtype: T
    shape: tuple(part.shape for part in parts)
    variadic: true
compute: |
  for k in range(len(parts)):
      for i in range(parts[k].shape[0]):
          copies[k][i] = parts[k][i]
