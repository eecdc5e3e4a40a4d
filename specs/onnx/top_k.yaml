op: TopK
doc: The `K` largest or smallest elements along `axis`, best first. Of equal ones the earlier comes first, and NaN counts as the largest.
dtypes:
  T: [integer, float]
attrs:
  axis:
    doc: The dimension to search along. A negative one counts from the end.
    type: int
    default: -1
  largest:
    doc: Take the largest elements, or else the smallest.
    type: bool
    default: true
  sorted:
    doc: Has no effect. ONNX allows any order when it is false, and the result is always sorted.
    type: bool
    default: true
inputs:
  X:
    doc: The values to search.
    dtype: T
    shape: (*outer, n, *inner)
    axis: axis
  K:
    doc: How many to take.
    dtype: int64
    shape: [1]
    value_dependent: true
let:
  k: K[0]
checks:
  - that: 0 <= k <= n
    message: K must lie between 0 and the size of the axis
outputs:
  Values:
    doc: The chosen elements.
    dtype: T
    shape: (*outer, k, *inner)
  Indices:
    doc: Their positions along `axis`.
    dtype: int64
    shape: (*outer, k, *inner)
compute: |
  def beats(a, b):
      if largest:
          return not (a <= b or b != b)
      return not (a >= b or a != a)

  def keep_the_best(o, i):
      best = zeros((k,), int64)
      bar = X[*o, 0, *i]
      for j in range(n):
          x = X[*o, j, *i]
          if j < k or beats(x, bar):
              place = min(j, k - 1)
              while place > 0 and beats(x, X[*o, best[place - 1], *i]):
                  best[place] = best[place - 1]
                  place -= 1
              best[place] = j
              bar = X[*o, best[k - 1], *i]
      for j in range(k):
          Indices[*o, j, *i] = best[j]
          Values[*o, j, *i] = X[*o, best[j], *i]

  def sort_them_all(o, i):
      # Mirroring before and after a stable sort reverses the order, but not the ties.
      def mirrored(j):
          return n - 1 - j if largest else j

      order = argsort([X[*o, mirrored(j), *i] for j in range(n)])
      for j in range(k):
          place = mirrored(order[mirrored(j)])
          Indices[*o, j, *i] = place
          Values[*o, j, *i] = X[*o, place, *i]

  if k > 0:
      for o in ndindex(outer):
          for i in ndindex(inner):
              # A short list is cheaper to keep in order than the whole row is to sort.
              if k <= 128 and 2 * k <= n:
                  keep_the_best(o, i)
              else:
                  sort_them_all(o, i)
examples:
  - inputs:
      X: {dtype: float32, data: [[3, 9, 1, 9], [5, 6, nan, 4]]}
      K: {dtype: int64, data: [2]}
    outputs:
      Values: [[9, 9], [nan, 6]]
      Indices: [[1, 3], [2, 1]]
  - inputs:
      X: {dtype: int32, data: [3, 9, 1, 3]}
      K: {dtype: int64, data: [3]}
    attrs: {largest: false}
    outputs:
      Values: [1, 3, 3]
      Indices: [2, 0, 3]
