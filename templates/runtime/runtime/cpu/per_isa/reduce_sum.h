/* ops_sum_of for OPS_T, if it is a summing type. A complex array is summed as its parts, which
 * alternate between lanes. */
#if OPS_KIND(OPS_T) >= OPS_KIND_FLOAT || OPS_WIDTH(OPS_T) == 64

#define FN(name) OPS_OF(name##_, OPS_T)
#define PART OPS_PART(OPS_T)
#define WIDE_COUNT ((i64)(OPS_VECTOR_BYTES / sizeof(OPS_T)))
#define SHORT_COUNT ((i64)(16 / sizeof(OPS_T)))
#define BLOCK 128 /* Vectors, which four accumulators share. */

typedef PART FN(wide) __attribute__((vector_size(OPS_VECTOR_BYTES), aligned(1), may_alias));
typedef PART FN(short) __attribute__((vector_size(16), aligned(1), may_alias));

OPS_INLINE FN(wide) FN(sum_block)(const FN(wide) * vectors, i64 count) {
  FN(wide) a = {0}, b = {0}, c = {0}, d = {0};
  for (; count >= 4; count -= 4, vectors += 4) {
    a += vectors[0];
    b += vectors[1];
    c += vectors[2];
    d += vectors[3];
  }
  for (; count > 0; count--)
    a += *vectors++;
  return (a + b) + (c + d);
}

static FN(wide) FN(sum_blocks)(const FN(wide) * vectors, i64 count) {
  if (count <= BLOCK)
    return FN(sum_block)(vectors, count);
  i64 half = (count / BLOCK + 1) / 2 * BLOCK;
  FN(wide) first = FN(sum_blocks)(vectors, half);
  return first + FN(sum_blocks)(vectors + half, count - half);
}

/* Adds what is left of the values to the lanes, then folds those. */
OPS_INLINE OPS_T FN(sum_rest)(FN(short) lanes, const OPS_T *values, i64 n) {
  for (; n >= SHORT_COUNT; n -= SHORT_COUNT, values += SHORT_COUNT)
    lanes += *(const FN(short) *)values;
  OPS_T items[SHORT_COUNT], rest = 0;
  memcpy(items, &lanes, sizeof items);
  for (i64 half = SHORT_COUNT / 2; half > 0; half /= 2)
    for (i64 i = 0; i < half; i++)
      items[i] += items[i + half];
  for (i64 i = 0; i < SHORT_COUNT - 1 && i < n; i++)
    rest += values[i];
  return items[0] + rest;
}

/* Apart from its caller, so that short arrays do not pay for its stack frame. */
__attribute__((noinline)) static OPS_T FN(sum_long)(const OPS_T *values, i64 n) {
  const FN(wide) *vectors = (const FN(wide) *)values;
  i64 count = n / WIDE_COUNT, done = count * WIDE_COUNT;
  union {
    FN(wide) whole;
    FN(short) parts[OPS_VECTOR_BYTES / 16];
  } lanes = {count <= BLOCK ? FN(sum_block)(vectors, count) : FN(sum_blocks)(vectors, count)};
  for (int half = OPS_VECTOR_BYTES / 32; half > 0; half /= 2)
    for (int i = 0; i < half; i++)
      lanes.parts[i] += lanes.parts[i + half];
  return FN(sum_rest)(lanes.parts[0], values + done, n - done);
}

OPS_T OPS_REDUCTION(ops_sum_of_, OPS_T)(const OPS_T *values, i64 n) {
  return n < 8 * SHORT_COUNT ? FN(sum_rest)((FN(short)){0}, values, n) : FN(sum_long)(values, n);
}

#undef FN
#undef PART
#undef WIDE_COUNT
#undef SHORT_COUNT
#undef BLOCK

#endif
