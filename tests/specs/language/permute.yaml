op: Permute
doc: A transposed input, and a transposed output.
dtypes: {T: [bool, complex128]}
attrs:
  perm: {type: ints}
inputs:
  x: {dtype: T}
checks:
  - len(perm) == x.ndim and all(d in perm for d in range(x.ndim))
outputs:
  y:
    dtype: T
    shape: tuple(x.shape[d] for d in perm)
  reversed: {dtype: T, shape: "x.shape[::-1]"}
compute: |
  y = transpose(x, perm)
  view = transpose(reversed)
  view = x
