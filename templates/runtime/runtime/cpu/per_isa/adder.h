/* The ops_adder of OPS_T. Unsigned types serve the signed ones too, and floats the complex ones. */
#if OPS_KIND(OPS_T) <= OPS_KIND_UNSIGNED || OPS_KIND(OPS_T) == OPS_KIND_FLOAT

#define FN(name) OPS_OF(name##_, OPS_T)

#if OPS_KIND(OPS_T) == OPS_KIND_BOOL
OPS_INLINE OPS_T FN(plus)(OPS_T a, OPS_T b) { return a | b; }
#else
OPS_INLINE OPS_T FN(plus)(OPS_T a, OPS_T b) { return (OPS_T)(a + b); }
#endif

/* For a few terms, or for whole ones, whose order does not matter. */
OPS_INLINE OPS_T FN(plain_sum)(const OPS_T *terms, int64_t count) {
  OPS_T sum = 0;
  for (int64_t i = 0; i < count; i++)
    sum = FN(plus)(sum, terms[i]);
  return sum;
}

/* `width` is a constant, so that the loop over rows vectorises. */
OPS_INLINE void FN(sum_short_rows)(OPS_T *restrict sums, const OPS_T *restrict terms, int64_t rows,
                                   int64_t width) {
  for (int64_t r = 0; r < rows; r++)
    sums[r] = FN(plain_sum)(terms + r * width, width);
}

static void FN(sum_rows)(void *sums, const void *terms, int64_t rows, int64_t pitch,
                         int64_t width) {
  if (width == 2 && pitch == 2) {
    FN(sum_short_rows)(sums, terms, rows, 2);
  } else if (width == 3 && pitch == 3) {
    FN(sum_short_rows)(sums, terms, rows, 3);
  } else if (width == 4 && pitch == 4) {
    FN(sum_short_rows)(sums, terms, rows, 4);
  } else {
    for (int64_t r = 0; r < rows; r++) {
#if OPS_IS_WHOLE(OPS_T)
      ((OPS_T *)sums)[r] = FN(plain_sum)((const OPS_T *)terms + r * pitch, width);
#else
      ((OPS_T *)sums)[r] = ops_sum_of(OPS_T, (const OPS_T *)terms + r * pitch, width);
#endif
    }
  }
}

/* Adds a constant number of rows in one pass, to the sums or else to zero. */
OPS_INLINE void FN(add_rows)(OPS_T *restrict sums, const OPS_T *restrict terms, int rows,
                             int64_t pitch, int64_t width, bool is_first) {
  for (int64_t c = 0; c < width; c++) {
    OPS_T sum = terms[c];
    for (int r = 1; r < rows; r++)
      sum = FN(plus)(sum, terms[r * pitch + c]);
    sums[c] = FN(plus)(is_first ? 0 : sums[c], sum);
  }
}

static void FN(add)(void *sums, const void *terms, int64_t count) {
  FN(add_rows)(sums, terms, 1, 0, count, false);
}

static void FN(add_plane)(ops_plane sums, ops_plane terms, int64_t rows, int64_t width) {
  for (int64_t r = 0; r < rows; r++) {
    char *to = sums.data + r * sums.row_step, *from = terms.data + r * terms.row_step;
    if (sums.step == sizeof(OPS_T) && terms.step == sizeof(OPS_T)) {
      FN(add_rows)((OPS_T *)to, (OPS_T *)from, 1, 0, width, false);
      continue;
    }
#pragma GCC unroll 4
    for (int64_t i = 0; i < width; i++, to += sums.step, from += terms.step)
      *(OPS_T *)to = FN(plus)(*(OPS_T *)to, *(OPS_T *)from);
  }
}

static void FN(sum_columns)(void *sums, const void *terms, int64_t rows, int64_t pitch,
                            int64_t width) {
  const OPS_T *first = terms;
  int64_t r = rows >= 4 ? 4 : rows >= 2 ? 2 : 1;
  if (r == 4)
    FN(add_rows)(sums, first, 4, pitch, width, true);
  else if (r == 2)
    FN(add_rows)(sums, first, 2, pitch, width, true);
  else
    memcpy(sums, first, (size_t)width * sizeof *first);
  for (; r + 4 <= rows; r += 4)
    FN(add_rows)(sums, first + r * pitch, 4, pitch, width, false);
  for (; r < rows; r++)
    FN(add)(sums, first + r * pitch, width);
}

#if OPS_IS_WHOLE(OPS_T)

static void FN(round_totals)(void *sums, const void *totals, int64_t count) {
  memcpy(sums, totals, (size_t)count * sizeof(OPS_T));
}

static const ops_adder FN(adder) = {sizeof(OPS_T),   sizeof(OPS_T), FN(sum_rows),
                                    FN(sum_columns), FN(add),       FN(add_plane),
                                    FN(add),         FN(add),       FN(round_totals)};

#else

#define TOTAL ops_total(OPS_T)

static void FN(add_to_totals)(void *restrict totals, const void *restrict terms, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    ((TOTAL *)totals)[i] = ops_total_add(OPS_T, ((TOTAL *)totals)[i], ((const OPS_T *)terms)[i]);
}

static void FN(merge_totals)(void *restrict totals, const void *restrict others, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    ((TOTAL *)totals)[i] = ops_total_merge(OPS_T, ((TOTAL *)totals)[i], ((const TOTAL *)others)[i]);
}

static void FN(round_totals)(void *restrict sums, const void *restrict totals, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    ((OPS_T *)sums)[i] = ops_total_value(OPS_T, ((const TOTAL *)totals)[i]);
}

static const ops_adder FN(adder) = {sizeof(OPS_T),     sizeof(TOTAL),    FN(sum_rows),
                                    FN(sum_columns),   FN(add),          FN(add_plane),
                                    FN(add_to_totals), FN(merge_totals), FN(round_totals)};

#undef TOTAL

#endif

#undef FN

#endif
