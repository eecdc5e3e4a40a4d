op: BucketSum
doc: Sums the rows of `x` into the buckets that the sorted `ids` name.
dtypes:
  T: [float16, float32]
inputs:
  x:
    dtype: T
    shape: (n, *rest)
  ids:
    dtype: int32
    shape: (n,)
    value_dependent: true
    sorted: true
outputs:
  y:
    dtype: T
    shape: (ids[-1] + 1, *rest)
