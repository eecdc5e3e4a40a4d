op: Pack
doc: Packs small codes into words, lowest bit first. Each row along `axis` starts a new word, and ends in zeros.
extends: _packing.yaml
attrs:
  output_type:
    doc: The dtype of the words.
    type: dtype
    binds: W
    default: uint8
inputs:
  X:
    doc: The codes, each below `2 ** bits` or `radix`.
    dtype: uint8
    shape: (*outer, n, *inner)
    axis: axis
let:
  word_bits: 8 if output_type == "uint8" else 32
outputs:
  Y:
    doc: The words.
    dtype: W
    shape: (*outer, words_for(n), *inner)
compute: |
  for o in ndindex(outer):
      for i in ndindex(inner):
          for g in range(ceil_div(n, digits)):
              number = 0
              for k in range(min(n, (g + 1) * digits) - 1, g * digits - 1, -1):
                  assert X[*o, k, *i] < base, "a code is too large"
                  number = number * base + cast(X[*o, k, *i], int64)
              done = 0
              while done < width:
                  bit = g * width + done
                  Y[*o, bit // word_bits, *i] |= cast(number >> done << bit % word_bits, W)
                  done += word_bits - bit % word_bits
examples:
  - doc: The stream is 7, 1 and 6 in three bits each, so the last code spans two bytes.
    inputs:
      X: {dtype: uint8, data: [7, 1, 6]}
    attrs: {bits: 3}
    outputs:
      Y: [143, 1]
  - doc: Two decimal digits take seven bits, so this is 21 + 3 * 128.
    inputs:
      X: {dtype: uint8, data: [1, 2, 3]}
    attrs: {radix: 10, group_size: 2, output_type: uint32}
    outputs:
      Y: [405]
