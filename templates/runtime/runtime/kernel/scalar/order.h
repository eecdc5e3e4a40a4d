/* Choosing and sorting values of OPS_T. */

OPS_INLINE bool OPS_FN(is_first_nan)(OPS_T candidate, OPS_T best) {
  return (int)OPS_FN(isnan)(candidate) & !OPS_FN(isnan)(best);
}

/* Whether a later candidate replaces the best so far: ties stay, and so does the first NaN. */
OPS_INLINE bool OPS_FN(beats_max)(OPS_T candidate, OPS_T best) {
  return (int)ops_less(OPS_T, OPS_T, best, candidate) | (int)OPS_FN(is_first_nan)(candidate, best);
}

OPS_INLINE bool OPS_FN(beats_min)(OPS_T candidate, OPS_T best) {
  return (int)ops_less(OPS_T, OPS_T, candidate, best) | (int)OPS_FN(is_first_nan)(candidate, best);
}

/* Merges the sorted runs from[begin:middle] and from[middle:end] into to[begin:end]. */
OPS_INLINE void OPS_FN(merge_runs)(const OPS_T *values, const i64 *from, i64 *to, i64 begin,
                                   i64 middle, i64 end) {
  i64 left = begin, right = middle, next = begin;
  while (left < middle && right < end) {
    bool take_right = OPS_FN(beats_max)(values[from[left]], values[from[right]]);
    to[next++] = from[take_right ? right : left];
    right += take_right;
    left += !take_right;
  }
  while (left < middle)
    to[next++] = from[left++];
  while (right < end)
    to[next++] = from[right++];
}

/* A stable sort with NaN last. `order` and `spare` each have room for n. It does not recurse, which
 * suits a device. */
static inline OPS_ANYWHERE void OPS_FN(argsort)(const OPS_T *values, i64 n, i64 *order,
                                                i64 *spare) {
  bool swapped = false; /* Each pass moves to the other array, and the last must end in `order`. */
  for (i64 run = 1; run < n; run *= 2)
    swapped = !swapped;
  i64 *from = swapped ? spare : order, *to = swapped ? order : spare;
  for (i64 i = 0; i < n; i++)
    from[i] = i;
  for (i64 run = 1; run < n; run *= 2) {
    for (i64 begin = 0; begin < n; begin += 2 * run) {
      i64 middle = begin + run < n ? begin + run : n, end = middle + run < n ? middle + run : n;
      OPS_FN(merge_runs)(values, from, to, begin, middle, end);
    }
    i64 *merged = to;
    to = from;
    from = merged;
  }
}
