/* The helpers of loops.h for OPS_T. Included once for each type. */

#define OPS_DEFINE_REDUCTION(op, Result, start, combine, finish)                                   \
  static inline Result OPS_OF(ops_##op##_over_, OPS_T)(const OPS_T *values, i64 n) {               \
    if (OPS_TYPE(OPS_T) == OPS_TYPE(Result))                                                       \
      return ops_##op##_of(Result, (const Result *)(const void *)values, n < 0 ? 0 : n);           \
    start;                                                                                         \
    for (i64 at = 0; at < n; at += OPS_TILE) {                                                     \
      _Alignas(64) Result tile[OPS_TILE];                                                          \
      const i64 count = n - at < OPS_TILE ? n - at : OPS_TILE;                                     \
      if (OPS_KIND(OPS_T) == OPS_KIND_HALF)                                                        \
        ops_tile_from(OPS_TYPE(OPS_T), values + at, count, tile);                                  \
      else                                                                                         \
        _Pragma("omp simd") for (i64 i = 0; i < count; i++) tile[i] =                              \
            ops_cast(Result, OPS_T, values[at + i]);                                               \
      result = combine(Result, result, ops_##op##_of(Result, tile, count));                        \
    }                                                                                              \
    return finish;                                                                                 \
  }

OPS_DEFINE_REDUCTION(sum, OPS_SUM(OPS_T), ops_total(OPS_SUM(OPS_T)) result = OPS_EMPTY,
                     ops_total_add, ops_total_value(OPS_SUM(OPS_T), result))

#if OPS_KIND(OPS_T) != OPS_KIND_COMPLEX
OPS_DEFINE_REDUCTION(max, OPS_CALC(OPS_T), OPS_CALC(OPS_T) result = ops_lowest(OPS_CALC(OPS_T)),
                     ops_maximum, result)
OPS_DEFINE_REDUCTION(min, OPS_CALC(OPS_T), OPS_CALC(OPS_T) result = ops_highest(OPS_CALC(OPS_T)),
                     ops_minimum, result)
#endif

#undef OPS_DEFINE_REDUCTION

#if OPS_KIND(OPS_T) == OPS_KIND_FLOAT
OPS_INLINE OPS_T OPS_OF(ops_blend_, OPS_T)(OPS_T a, OPS_T b, bool condition) {
  const OPS_UNSIGNED(OPS_T) mask = -(OPS_UNSIGNED(OPS_T))condition;
  return OPS_OF(ops_from_bits_, OPS_T)((OPS_OF(ops_bits_of_, OPS_T)(a) & mask) |
                                       (OPS_OF(ops_bits_of_, OPS_T)(b) & ~mask));
}
#endif

#if OPS_IS_WHOLE(OPS_T)
static inline i64 OPS_OF(ops_run_start_, OPS_T)(const OPS_T *keys, i64 at, i64 count) {
  if (at == 0 || at >= count)
    return at;
  /* By bisection, since one run may hold nearly all the keys. */
  const OPS_T previous = keys[at - 1];
  while (at < count) {
    i64 middle = at + (count - at) / 2;
    if (keys[middle] == previous)
      at = middle + 1;
    else
      count = middle;
  }
  return at;
}
#endif
