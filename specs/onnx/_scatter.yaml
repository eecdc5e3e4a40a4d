# A copy of `data` with `updates` merged in, both read as lists of slices of `width` elements.
# The spec defines `width`, how many `slots` and `pieces` the two have, and `find_slots(slot)`,
# which stores the slot that each piece goes to.
dtypes:
  - {T: [float, complex], I: [int32, int64], Total: float64}
  - {T: signed, I: [int32, int64], Total: int64}
  - {T: [bool, unsigned], I: [int32, int64], Total: uint64}
attrs:
  reduction:
    doc: How an element is combined with the updates that reach it. With `none` the last update replaces it. `mean` counts the element itself, and rounds integers down.
    type: enum
    values: [none, add, mul, max, min, mean]
    default: none
inputs:
  data:
    doc: The tensor to start from.
    dtype: T
checks:
  mean:
    that: reduction != "mean" or data.dtype != bool
    message: booleans have no mean
outputs:
  output:
    doc: A copy of `data`, with the updates in it.
    dtype: T
    shape: data.shape
compute: |
  slot = zeros((pieces,), int64)
  find_slots(slot)
  old = reshape(data, (slots, width))
  new = reshape(updates, (pieces, width))
  result = reshape(output, (slots, width))

  def add_updates(totals):
      for p in range(pieces):
          for i in range(width):
              totals[slot[p], i] += new[p, i]

  def merged(a, b):
      if T in complex or reduction == "mul":
          return a * b
      return maximum(a, b) if reduction == "max" else minimum(a, b)

  if T in complex:
      assert reduction in ("none", "add", "mul"), "complex numbers can only be added or multiplied"
  if T not in complex and reduction == "mean":
      terms = zeros((slots, 1), Total)
      for p in range(pieces):
          terms[slot[p], 0] += 1
      totals = zeros((slots, width), Total)
      totals[...] = old
      add_updates(totals)
      result[...] = totals / (terms + 1) if T in float else totals // (terms + 1)
  else:
      output = data
      if reduction == "add":
          add_updates(result)
      else:
          for p in range(pieces):
              for i in range(width):
                  at = slot[p]
                  result[at, i] = new[p, i] if reduction == "none" else merged(result[at, i], new[p, i])
