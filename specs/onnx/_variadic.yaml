# An elementwise op on any number of tensors that broadcast together.
inputs:
  data_0:
    doc: One or more tensors that broadcast together.
    dtype: T
    variadic: true
let:
  common: broadcast(*(x.shape for x in data_0))
