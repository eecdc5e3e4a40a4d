op: Einsum
doc: A sum of products, written in Einstein's notation. It runs as one loop over every label, so prefer MatMul for large contractions.
dtypes:
  T: [integer, float]
attrs:
  equation:
    doc: >-
      A letter for each dimension of each input, with commas between inputs, then `->` and the letters to
      keep. The rest are summed over. `...` stands for dimensions that broadcast. Without `->`, those and
      the letters that appear once are kept, in ASCII order.
    type: text
inputs:
  Inputs:
    doc: The factors.
    dtype: T
    variadic: true
functions: |
  def find(text, code):
      return min((k for k, c in enumerate(text) if c == code), default=len(text))

  def is_letter(c):
      return ord("a") <= c <= ord("z") or ord("A") <= c <= ord("Z")

  def letters_in(term):
      return sum(is_letter(c) for c in term)

  def is_term(term):
      dots = find(term, ord("."))
      if dots == len(term):
          return letters_in(term) == len(term)
      return letters_in(term) == len(term) - 3 and term[dots:dots + 3] == (ord("."), ord("."), ord("."))

  def labels_of(term, width):
      "Letters label themselves. The `width` dimensions of a `...` are numbered up to -1."
      dots = find(term, ord("."))
      return term if dots == len(term) else (*term[:dots], *range(-width, 0), *term[dots + 3:])

  def size_of(label):
      return broadcast(*((size,) for x, own in zip(Inputs, labels)
                         for each, size in zip(own, x.shape) if each == label))[0]
let:
  text: tuple(c for c in equation if c != ord(" "))
  arrow: find(text, ord("-"))
  right: text[arrow + 2:]
  commas: (-1, *(k for k in range(arrow) if text[k] == ord(",")), arrow)
  terms: tuple(text[start + 1:stop] for start, stop in zip(commas, commas[1:]))
  labels: tuple(labels_of(term, x.ndim - letters_in(term)) for x, term in zip(Inputs, terms))
  used: tuple(label for own in labels for label in own)
  spread: max((-label for label in used if label < 0), default=0)
  once: tuple(c for c in range(ord("A"), ord("z") + 1) if sum(label == c for label in used) == 1)
  kept: labels_of(right, spread) if arrow < len(text) else (*range(-spread, 0), *once)
  summed: tuple(label for k, label in enumerate(used) if label not in kept and label not in used[:k])
  kept_sizes: tuple(size_of(label) for label in kept)
  summed_sizes: tuple(size_of(label) for label in summed)
  # For each dimension of each input in turn, the place of its label in (*kept, *summed).
  places: tuple(find((*kept, *summed), label) for label in used)
  # Two inputs may be a stack of matrix products, once their dimensions are put in order.
  stack: tuple(label for label in kept if label in labels[0] and label in labels[-1])
  rows: tuple(label for label in kept if label not in labels[-1])
  columns: tuple(label for label in kept if label not in labels[0])
  is_product: >-
    len(Inputs) == 2 and len(used) == len(kept) + len(stack) + 2 * len(summed)
    and all(label not in own[:k] and size == size_of(label)
            for x, own in zip(Inputs, labels) for k, (label, size) in enumerate(zip(own, x.shape)))
  left_order: tuple(find(labels[0], label) for label in (*stack, *rows, *summed))
  right_order: tuple(find(labels[-1], label) for label in (*stack, *summed, *columns))
  output_order: tuple(find(kept, label) for label in (*stack, *rows, *columns))
  extents: tuple(prod(size_of(label) for label in group) for group in (stack, rows, columns, summed))
checks:
  - that: all(is_term(term) for term in terms) and is_term(right) and text[arrow:arrow + 2] in ((), (ord("-"), ord(">")))
    message: the equation is malformed
  - that: len(terms) == len(Inputs) and all(len(own) == x.ndim for x, own in zip(Inputs, labels))
    message: the equation must label each dimension of each input
  - that: all(label in used and label not in kept[:k] for k, label in enumerate(kept))
    message: each label of the output must be an input's, and appear once
  - that: len(summed_sizes) <= 8
    message: summing over more than 8 labels is not implemented
outputs:
  Output:
    doc: The sums.
    dtype: T
    shape: kept_sizes
compute: |
  def product(index):
      result, first = cast(1, T), 0
      for x in Inputs:
          result *= x[*(index[places[first + d]] if x.shape[d] > 1 else 0 for d in range(x.ndim))]
          first += x.ndim
      return result

  def ordered(x, order, shape):
      result = zeros(shape, T)
      reshape(result, transpose(x, order).shape)[...] = transpose(x, order)
      return result

  if is_product:
      count, m, n, depth = extents
      a = ordered(Inputs[0], left_order, (count, m, depth))
      b = ordered(Inputs[1], right_order, (count, depth, n))
      c = zeros((count, m, n), T)
      for s in range(count):
          for i in range(m):
              for j in range(n):
                  c[s, i, j] = sum(a[s, i, k] * b[s, k, j] for k in range(depth))
      turned = transpose(Output, output_order)
      turned[...] = reshape(c, turned.shape)
  else:
      for at in ndindex(kept_sizes):
          Output[*at] = sum(product((*at, *rest)) for rest in ndindex(summed_sizes))
examples:
  - doc: A matrix times a vector.
    inputs:
      Inputs:
        - {dtype: float32, data: [[1, 2], [3, 4]]}
        - {dtype: float32, data: [10, 1]}
    attrs: {equation: "ij,j->i"}
    outputs:
      Output: [12, 34]
  - doc: The trace of each matrix.
    inputs:
      Inputs:
        - {dtype: int32, data: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]}
    attrs: {equation: "...ii"}
    outputs:
      Output: [5, 13]
