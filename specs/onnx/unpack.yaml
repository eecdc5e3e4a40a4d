op: Unpack
doc: Reads `count` small codes back from each row of words along `axis`. It undoes Pack.
extends: _packing.yaml
inputs:
  X:
    doc: The words. Whatever follows the last code of a row is ignored.
    dtype: W
    shape: (*outer, words, *inner)
    axis: axis
  count:
    doc: How many codes each row holds.
    dtype: int64
    shape: []
    value_dependent: true
let:
  word_bits: 8 if X.dtype == "uint8" else 32
checks:
  count:
    that: count >= 0 and words == words_for(count)
    message: a row must have just enough words for count codes
outputs:
  Y:
    doc: The codes.
    dtype: uint8
    shape: (*outer, count, *inner)
compute: |
  n = Y.shape[len(outer)]
  for o in ndindex(outer):
      for i in ndindex(inner):
          for g in range(ceil_div(n, digits)):
              number, done = 0, 0
              while done < width:
                  bit = g * width + done
                  number |= cast(X[*o, bit // word_bits, *i], int64) >> bit % word_bits << done
                  done += word_bits - bit % word_bits
              number &= ~(-1 << width)
              assert number < limit, "a group's bits are not those of any codes"
              for k in range(g * digits, min(n, (g + 1) * digits)):
                  Y[*o, k, *i] = number % base
                  number //= base
examples:
  - inputs:
      X: {dtype: uint8, data: [143, 1]}
      count: {dtype: int64, data: 3}
    attrs: {bits: 3}
    outputs:
      Y: [7, 1, 6]
  - inputs:
      X: {dtype: uint32, data: [405]}
      count: {dtype: int64, data: 3}
    attrs: {radix: 10, group_size: 2}
    outputs:
      Y: [1, 2, 3]
