op: Unique
extends: _flat_or_axis.yaml
doc: The distinct elements of `X`, or its distinct slices along `axis`. All NaNs count as one value, the greatest.
dtypes:
  T: [bool, integer, float]
attrs:
  axis:
    doc: The dimension whose slices are compared. If absent, `X` is flattened.
    type: int
    default: null
  sorted:
    doc: Give the results in ascending order, and not in order of first appearance.
    type: bool
    default: true
inputs:
  X:
    doc: The values.
    dtype: T
let:
  dims: X.shape
sizes:
  count: {at_most: n}
outputs:
  Y:
    doc: Each distinct element or slice, once.
    dtype: T
    shape: (count,) if axis is None else (*outer, count, *inner)
  indices:
    doc: Where each first appears in `X`.
    dtype: int64
    shape: (count,)
    optional: true
  inverse_indices:
    doc: For each element or slice of `X`, its place in `Y`.
    dtype: int64
    shape: (n,)
    optional: true
  counts:
    doc: How often each appears.
    dtype: int64
    shape: (count,)
    optional: true
compute: |
  rows, columns = prod(outer), prod(inner)
  x = reshape(X, (rows, n, columns))
  y = reshape(Y, (rows, n, columns))

  def same(a, b):
      return a == b or (a != a and b != b)

  # Stable sorts by each element, last to first, put the slices in dictionary order.
  order = zeros((n,), int64)
  for k in range(n):
      order[k] = k
  for o in reversed(range(rows)):
      for i in reversed(range(columns)):
          by_element = argsort([x[o, order[k], i] for k in range(n)])
          moved = [order[by_element[k]] for k in range(n)]
          for k in range(n):
              order[k] = moved[k]

  first = zeros((n,), int64)
  for k in range(n):
      repeats = k > 0 and all(same(x[o, order[k - 1], i], x[o, order[k], i])
                              for o in range(rows) for i in range(columns))
      first[order[k]] = first[order[k - 1]] if repeats else order[k]

  place = zeros((n,), int64)
  count = 0
  for k in range(n):
      j = order[k] if sorted else k
      if first[j] == j:
          for o in range(rows):
              for i in range(columns):
                  y[o, count, i] = x[o, j, i]
          if indices is not None:
              indices[count] = j
          place[j] = count
          count += 1
      if inverse_indices is not None:
          inverse_indices[j] = place[first[j]]
      if counts is not None:
          counts[place[first[j]]] += 1
examples:
  - inputs:
      X: {dtype: int32, data: [7, 2, 7, 5, 2, 7]}
    outputs:
      Y: [2, 5, 7]
      indices: [1, 3, 0]
      inverse_indices: [2, 0, 2, 1, 0, 2]
      counts: [2, 1, 3]
  - inputs:
      X: {dtype: float32, data: [[3, 1, 3], [4, 9, 4]]}
    attrs: {axis: 1, sorted: false}
    outputs:
      Y: [[3, 1], [4, 9]]
