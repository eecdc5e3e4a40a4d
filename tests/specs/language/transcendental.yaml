op: Transcendental
doc: Each function of one argument.
inputs:
  x: {dtype: float32, shape: [n]}
outputs:
  y: {dtype: float32, shape: [n, 16]}
compute: |
  for k, v in enumerate(x):
      results = (
          sin(v), cos(v), tan(v), arcsin(v), arccos(v), arctan(v), sinh(v), cosh(v),
          arcsinh(v), arccosh(v), arctanh(v), log(v), sqrt(v), power(v, v), 2 ** v, v ** -2,
      )
      for j in range(len(results)):
          y[k, j] = results[j]
