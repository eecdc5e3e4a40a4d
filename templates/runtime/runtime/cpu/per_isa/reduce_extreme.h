/* The greatest and least of an array of OPS_T, and their places. */
#if OPS_IS_WHOLE(OPS_T) || OPS_KIND(OPS_T) == OPS_KIND_FLOAT

#define FN(name) OPS_OF(name##_, OPS_T)
#define LANES ((i64)(OPS_VECTOR_BYTES / sizeof(OPS_T)))

/* Values are compared by integer keys: a compiler may regroup those freely, and loses no NaN. */
#if OPS_IS_WHOLE(OPS_T)

#define KEY OPS_T
OPS_INLINE OPS_T FN(value_of)(KEY key, bool greatest) { return (void)greatest, key; }
OPS_INLINE KEY FN(key_of)(OPS_T value, bool greatest) {
  return (void)greatest, (KEY)ops_cast(OPS_SUM(OPS_T), OPS_T, value);
}

#else

#define KEY OPS_SIGNED(OPS_T)

/* Puts the bit patterns in the order of their values, with NaNs at both ends. Its own inverse. */
OPS_INLINE KEY FN(flip)(KEY bits) {
  return bits ^ (bits >> (OPS_WIDTH(OPS_T) - 1) & ops_highest(KEY));
}

/* Adding this wraps the NaNs at the losing end round to the winning one. */
OPS_INLINE KEY FN(turn)(bool greatest) {
  KEY nans = ops_highest(KEY) - (KEY)FN(ops_bits_of)(INFINITY);
  return greatest ? -nans : nans;
}

OPS_INLINE OPS_T FN(value_of)(KEY key, bool greatest) {
  return FN(ops_from_bits)((OPS_UNSIGNED(OPS_T))FN(flip)(key - FN(turn)(greatest)));
}

OPS_INLINE KEY FN(key_of)(OPS_T value, bool greatest) {
  return FN(flip)((KEY)FN(ops_bits_of)(value)) + FN(turn)(greatest);
}

#endif

OPS_INLINE KEY FN(better)(KEY best, KEY key, bool greatest) {
  return greatest ? ops_maximum(KEY, best, key) : ops_minimum(KEY, best, key);
}

/* It takes two vectors a step, and ends with a step that may overlap the one before. */
OPS_INLINE OPS_T FN(extreme_by_keys)(const OPS_T *values, i64 n, bool greatest) {
  KEY best = greatest ? ops_lowest(KEY) : ops_highest(KEY);
  if (n < LANES) {
    for (i64 i = 0; i < n; i++)
      best = FN(better)(best, FN(key_of)(values[i], greatest), greatest);
    return FN(value_of)(best, greatest);
  }
  KEY lanes[LANES];
#pragma omp simd
  for (int i = 0; i < LANES; i++)
    lanes[i] = FN(key_of)(values[i], greatest);
  for (i64 at = LANES; at < n; at += 2 * LANES) {
    const OPS_T *one = values + ops_minimum(i64, at, n - LANES);
    const OPS_T *other = values + ops_minimum(i64, at + LANES, n - LANES);
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
      KEY key = FN(better)(FN(key_of)(one[i], greatest), FN(key_of)(other[i], greatest), greatest);
      lanes[i] = FN(better)(lanes[i], key, greatest);
    }
  }
#pragma GCC unroll 1
  for (int i = 0; i < LANES; i++)
    best = FN(better)(best, lanes[i], greatest);
  return FN(value_of)(best, greatest);
}

#if !OPS_IS_WHOLE(OPS_T)
OPS_INLINE OPS_T FN(loosely_better)(OPS_T a, OPS_T b, bool greatest) {
  return (greatest ? a > b : a < b) ? a : b;
}

/* The CPU's own maximum is quicker than keys, but drops NaNs and takes -0 for 0. */
OPS_INLINE OPS_T FN(loose_extreme)(const OPS_T *values, i64 n, bool greatest) {
  OPS_T lanes[LANES];
  KEY nans[LANES] = {0};
  memcpy(lanes, values, sizeof lanes);
  for (i64 at = 0; at < n; at += 4 * LANES) {
    const OPS_T *step = values + ops_minimum(i64, at, n - 4 * LANES);
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
      OPS_T a = step[i], b = step[LANES + i], c = step[2 * LANES + i], d = step[3 * LANES + i];
      nans[i] |= -(KEY)isunordered(a, b) | -(KEY)isunordered(c, d);
      a = FN(loosely_better)(a, b, greatest);
      c = FN(loosely_better)(c, d, greatest);
      lanes[i] = FN(loosely_better)(lanes[i], FN(loosely_better)(a, c, greatest), greatest);
    }
  }
#pragma omp simd
  for (int i = 0; i < LANES; i++)
    lanes[i] = nans[i] ? (OPS_T)NAN : lanes[i];
  return FN(extreme_by_keys)(lanes, LANES, greatest);
}
#endif

OPS_INLINE OPS_T FN(extreme)(const OPS_T *values, i64 n, bool greatest) {
#if !OPS_IS_WHOLE(OPS_T)
  OPS_T best = n < 8 * LANES ? 0 : FN(loose_extreme)(values, n, greatest);
  if (best != 0)
    return best;
#endif
  return FN(extreme_by_keys)(values, n, greatest);
}

OPS_T OPS_REDUCTION(ops_max_of_, OPS_T)(const OPS_T *values, i64 n) {
  return FN(extreme)(values, n, true);
}

OPS_T OPS_REDUCTION(ops_min_of_, OPS_T)(const OPS_T *values, i64 n) {
  return FN(extreme)(values, n, false);
}

static i32 FN(first_match)(const OPS_T *values, i32 n, OPS_T best) {
  i32 first = n;
  for (i32 i = 0; i < n; i++) {
    bool matches = (int)ops_equal(OPS_T, OPS_T, values[i], best) | (int)ops_isnan(OPS_T, values[i]);
    first = ops_minimum(i32, first, i | (((i32)matches - 1) & INT32_MAX));
  }
  return first;
}

/* Finds the best tile, then searches only that one. */
OPS_INLINE i64 FN(place)(const OPS_T *values, i64 n, bool greatest) {
  OPS_T best = 0;
  i64 start = 0;
  for (i64 at = 0; at < n; at += OPS_TILE) {
    i64 count = ops_minimum(i64, n - at, OPS_TILE);
    OPS_T found =
        greatest ? ops_max_of(OPS_T, values + at, count) : ops_min_of(OPS_T, values + at, count);
    bool wins = greatest ? ops_beats_max(OPS_T, found, best) : ops_beats_min(OPS_T, found, best);
    if (at == 0 || wins) {
      best = found;
      start = at;
    }
  }
  return start + FN(first_match)(values + start, (i32)ops_minimum(i64, n - start, OPS_TILE), best);
}

i64 OPS_REDUCTION(ops_argmax_of_, OPS_T)(const OPS_T *values, i64 n) {
  return FN(place)(values, n, true);
}

i64 OPS_REDUCTION(ops_argmin_of_, OPS_T)(const OPS_T *values, i64 n) {
  return FN(place)(values, n, false);
}

#undef FN
#undef KEY
#undef LANES

#endif
