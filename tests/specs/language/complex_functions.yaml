op: ComplexFunctions
doc: The functions that complex numbers have.
inputs:
  z: {dtype: complex64}
outputs:
  y: {dtype: complex64, shape: z.shape}
  odd: {dtype: bool, shape: z.shape}
compute: |
  y = where(z == 0, 1, exp(z / 8) + sqrt(z))
  odd = isnan(z) or isinf(z)
