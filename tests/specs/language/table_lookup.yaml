op: TableLookup
doc: A whole tensor as a subscript.
inputs:
  table: {dtype: int64, shape: [n]}
  at: {dtype: int64, shape: [count], index_into: n}
outputs:
  y: {dtype: int64, shape: [count]}
compute: |
  y = table[at]
