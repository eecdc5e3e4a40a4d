op: MixedTypes
doc: Which type each mixture is computed in.
attrs:
  count: {type: int, default: 100}
  rate: {type: float, default: 0.1}
inputs:
  small: {dtype: int8, shape: [n]}
  half: {dtype: float16, shape: [n]}
  flag: {dtype: bool, shape: [n]}
outputs:
  y: {dtype: float64, shape: [n, 10]}
compute: |
  for k in range(n):
      y[k, 0] = small[k] + 100
      y[k, 1] = small[k] + count
      y[k, 2] = small[k] * 0.1
      y[k, 3] = half[k] * rate
      y[k, 4] = small[k] / 3
      y[k, 5] = flag[k] + flag[k]
      y[k, 6] = small[k] < 1000
      y[k, 7] = half[k] + small[k]
      y[k, 8] = cast(half[k] + 1, float16)
      wide = small[k]
      wide = wide * wide
      if flag[k]:
          wide = k
      y[k, 9] = wide
