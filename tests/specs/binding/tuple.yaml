op: Tuple
doc: &text 'Ends */ """ %s {{ x }} \n \ | é "'
attrs:
  float: {type: float, default: .inf, doc: *text}
  name: {type: enum, values: ['"', a\b], default: '"'}
inputs:
  int: {dtype: float32, optional: true, doc: *text}
  doc: {dtype: float32}
checks:
  - that: doc.ndim == 1
    message: *text
outputs:
  len: {dtype: float32, shape: doc.shape}
compute: len = minimum(doc, float)
