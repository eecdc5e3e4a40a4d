# A copy of `data` with `updates` merged in. The spec says where they go, by defining
# `scatter(target, how)` to call `merge` for every update in order.
dtypes:
  - {T: [bool, integer, float], I: [int32, int64]}
  - {T: complex, I: [int32, int64], infer_only: true}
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
outputs:
  output:
    doc: A copy of `data`, with the updates in it.
    dtype: T
    shape: data.shape
functions: |
  def merge(target, how, at, update):
      if how == "none":
          target[*at] = update
      elif how == "add":
          target[*at] += update
      elif how == "mul":
          target[*at] *= update
      elif how == "max":
          target[*at] = maximum(target[*at], update)
      elif how == "min":
          target[*at] = minimum(target[*at], update)
      else:
          # For a mean, count the terms.
          target[*at] += 1

  def average(wide):
      totals = zeros(data.shape, wide)
      totals[...] = data
      scatter(totals, "add")
      terms = zeros(data.shape, wide)
      terms[...] = 1
      scatter(terms, "mean")
      if wide == float64:
          output[...] = totals / terms
      else:
          output[...] = totals // terms
compute: |
  if reduction != "mean":
      output = data
      scatter(output, reduction)
  elif T in (float16, bfloat16, float32, float64):
      average(float64)
  elif T == uint64:
      average(uint64)
  else:
      assert T != bool, "booleans have no mean"
      average(int64)
