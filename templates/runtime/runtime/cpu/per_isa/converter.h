/* The ops_converter of the half OPS_T. Its sums widen each vector on the way to the adder. */

#define FN(name) OPS_OF(name##_, OPS_T)
#define LANES ((i64)(OPS_VECTOR_BYTES / sizeof(f32)))

typedef f32 FN(widened) __attribute__((vector_size(OPS_VECTOR_BYTES), aligned(1), may_alias));

OPS_INLINE FN(widened) FN(vector_at)(const u16 *halves) {
  f32 items[LANES];
  FN(widen)(items, halves, LANES);
  FN(widened) vector;
  memcpy(&vector, items, sizeof vector);
  return vector;
}

OPS_INLINE FN(widened) FN(four_vectors)(const u16 *first, i64 step) {
  return (FN(vector_at)(first) + FN(vector_at)(first + step)) +
         (FN(vector_at)(first + 2 * step) + FN(vector_at)(first + 3 * step));
}

static void FN(sum_rows)(void *sums, const void *terms, i64 rows, i64 pitch, i64 width) {
  for (i64 r = 0; r < rows; r++) {
    const u16 *row = (const u16 *)terms + r * pitch;
    FN(widened) lanes = {0};
    i64 c = 0;
    for (; c + 4 * LANES <= width; c += 4 * LANES)
      lanes += FN(four_vectors)(row + c, LANES);
    f32 rest[5 * LANES];
    memcpy(rest, &lanes, sizeof lanes);
    FN(widen)(rest + LANES, row + c, width - c);
    ((f32 *)sums)[r] = ops_sum_of(f32, rest, LANES + width - c);
  }
}

static void FN(sum_columns)(void *sums, const void *terms, i64 rows, i64 pitch, i64 width) {
  const i64 whole = width - width % LANES, banded = rows - rows % 4;
  const u16 *row = terms;
  memset(sums, 0, (size_t)width * sizeof(f32));
  for (i64 r = 0; r < rows; r++, row += pitch) {
    FN(widened) *vector = sums;
    for (i64 c = 0; r < banded && r % 4 == 0 && c < whole; c += LANES)
      *vector++ += FN(four_vectors)(row + c, pitch);
    for (i64 c = 0; r >= banded && c < whole; c += LANES)
      *vector++ += FN(vector_at)(row + c);
    for (i64 c = whole; c < width; c++)
      ((f32 *)sums)[c] += FN(ops_widen)(row[c]);
  }
}

static const ops_converter FN(converter) = {
    OPS_PER_ISA(FN(ops_widen_all)), OPS_PER_ISA(FN(ops_narrow_all)), FN(sum_rows), FN(sum_columns)};

#undef FN
#undef LANES
