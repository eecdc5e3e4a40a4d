op: CombineMany
doc: Reductions whose terms are whole tensors, and stores into the parts of a variadic output.
dtypes: {T: [int8, float32]}
inputs:
  terms: {dtype: T, variadic: true}
let:
  all_shapes: broadcast(*(term.shape for term in terms))
outputs:
  total: {dtype: T, shape: all_shapes}
  largest: {dtype: T, shape: all_shapes}
  doubled:
    dtype: T
    shape: tuple(term.shape for term in terms)
    variadic: true
compute: |
  total = sum(terms)
  largest = max(abs(term) for term in terms)
  for k in range(len(terms)):
      doubled[k] = terms[k]
      doubled[k] += terms[k]
