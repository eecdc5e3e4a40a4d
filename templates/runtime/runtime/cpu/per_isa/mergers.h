/* The ops_row_merger functions of OPS_T, if it is a float. */
#if OPS_KIND(OPS_T) == OPS_KIND_FLOAT

#define FN(name) OPS_OF(name##_, OPS_T)
#define LANES ((i64)(OPS_VECTOR_BYTES / sizeof(OPS_T)))

OPS_INLINE OPS_T FN(merged)(ops_merge how, OPS_T a, OPS_T b) {
  return how == OPS_MERGE_SUM   ? a + b
         : how == OPS_MERGE_MAX ? ops_maximum(OPS_T, a, b)
                                : ops_minimum(OPS_T, a, b);
}

typedef OPS_T FN(items) __attribute__((vector_size(OPS_VECTOR_BYTES), aligned(1), may_alias));

/* `how` is a constant. The last vector may overlap the one before. */
OPS_INLINE void FN(merge_rows)(ops_merge how, OPS_T *restrict to, const OPS_T *restrict from,
                               const i64 *restrict starts, i64 rows, i64 width) {
  for (i64 next = 0; next < width; next += LANES) {
    const i64 at = next + LANES < width ? next : width - LANES;
    FN(items) result = *(const FN(items) *)(from + starts[0] + at);
    for (i64 row = 1; row < rows; row++) {
#pragma omp simd
      for (i64 lane = 0; lane < LANES; lane++)
        result[lane] = FN(merged)(how, result[lane], from[starts[row] + at + lane]);
    }
    *(FN(items) *)(to + at) = result;
  }
}

OPS_INLINE void FN(merge_narrow_rows)(ops_merge how, OPS_T *to, const OPS_T *from,
                                      const i64 *starts, i64 rows, i64 width) {
  for (i64 at = 0; at < width; at++) {
    OPS_T result = from[starts[0] + at];
    for (i64 row = 1; row < rows; row++)
      result = FN(merged)(how, result, from[starts[row] + at]);
    to[at] = result;
  }
}

#define DEFINE_MERGER(name, how)                                                                   \
  static void FN(name)(void *to, const void *from, const i64 *starts, i64 rows, i64 width) {       \
    if (width < LANES)                                                                             \
      FN(merge_narrow_rows)(how, to, from, starts, rows, width);                                   \
    else if (rows == 2)                                                                            \
      FN(merge_rows)(how, to, from, starts, 2, width);                                             \
    else if (rows == 3)                                                                            \
      FN(merge_rows)(how, to, from, starts, 3, width);                                             \
    else                                                                                           \
      FN(merge_rows)(how, to, from, starts, rows, width);                                          \
  }

DEFINE_MERGER(sum_of_rows, OPS_MERGE_SUM)
DEFINE_MERGER(max_of_rows, OPS_MERGE_MAX)
DEFINE_MERGER(min_of_rows, OPS_MERGE_MIN)

#undef DEFINE_MERGER
#undef LANES
#undef FN

#endif
