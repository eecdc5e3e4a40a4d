# Small codes stored as a stream of bits, lowest first, in the words along `axis`. Each `digits`
# codes make one number in `base`, which takes `width` bits.
dtypes:
  W: [uint8, uint32]
attrs:
  axis:
    doc: The dimension that the codes run along. A negative one counts from the end.
    type: int
    default: -1
  bits:
    doc: The width of a code, from 1 to 8. Give this, or both `radix` and `group_size`.
    type: int
    default: null
  radix:
    doc: How many values a code may take, from 2 to 256.
    type: int
    default: null
  group_size:
    doc: How many codes are stored together, as the digits of one number, lowest first.
    type: int
    default: null
functions: |
  def raised(number, exponent):
      return prod(number for j in range(exponent))

  def words_for(codes):
      return ceil_div(ceil_div(codes, digits) * width, word_bits)
let:
  base: raised(2, bits) if bits is not None else radix if radix is not None else 0
  digits: 1 if group_size is None else group_size
  limit: raised(base, digits)
  width: sum(raised(2, j) < limit for j in range(63))
checks:
  spelling:
    that: (radix is None) == (group_size is None) and (radix is None) != (bits is None)
    message: give either bits, or both radix and group_size
  bits: bits is None or 1 <= bits <= 8
  radix: radix is None or 2 <= radix <= 256
  group_size: group_size is None or 1 <= group_size <= 62
