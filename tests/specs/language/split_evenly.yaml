op: SplitEvenly
doc: A variadic output, filled along an axis.
dtypes: {T: [int8, float32]}
attrs:
  axis: {type: int, default: 0}
  count: {type: int, default: 2}
inputs:
  x:
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
checks:
  - 0 < count <= 8 and n % count == 0
outputs:
  parts:
    dtype: T
    shape: tuple((*outer, n // count, *inner) for p in range(count))
    variadic: true
compute: |
  width = n // count
  for p, part in enumerate(parts):
      for o in ndindex(outer):
          for k in range(width):
              for i in ndindex(inner):
                  part[*o, k, *i] = x[*o, p * width + k, *i]
