op: FormulaElement
doc: A loop that subscripts a formula computes that element alone, unless another could raise.
dtypes:
  T: [int8, float16, float32]
inputs:
  x: {dtype: T, shape: "(m, n)"}
  k: {dtype: int32, shape: "(m, n)"}
outputs:
  turned: {dtype: float64, shape: "(n, m)"}
  rows: {dtype: float64, shape: "(m, n)"}
  ratios: {dtype: int32, shape: "(m,)"}
compute: |
  for i in range(m):
      for j in range(n):
          turned[j, i] = cast(x, float64)[i, j] + (k * k)[i, n - 1 - j] + (x > k)[i, j]
      rows[i] = cast(x, float64)[i]
      if n > 0:
          ratios[i] = (100 // k)[i, 0]
