op: MeanOfAll
doc: A variadic input, summed with broadcasting.
dtypes: {T: [float16, float32]}
inputs:
  terms: {dtype: T, variadic: true}
outputs:
  y:
    dtype: T
    shape: broadcast(*(term.shape for term in terms))
compute: |
  total = terms[0]
  for term in terms[1:]:
      total = total + term
  y = total / len(terms)
