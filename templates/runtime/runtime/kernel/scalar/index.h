/* Arithmetic on subscripts and sizes. */
#ifndef OPS_SCALAR_INDEX_H
#define OPS_SCALAR_INDEX_H

#include "kernel/scalar/types.h"

OPS_INLINE bool ops_in_range(i64 i, i64 n) { return (u64)i < (u64)(n < 0 ? 0 : n); }

OPS_INLINE i64 ops_wrap(i64 i, i64 n) { return i < 0 ? (i64)((u64)i + (u64)n) : i; }

/* len(range(start, stop, step)), saturating; 0 for a step of 0. */
OPS_INLINE i64 ops_range_length(i64 start, i64 stop, i64 step) {
  i64 low = step < 0 ? stop : start, high = step < 0 ? start : stop;
  if (step == 0 || low >= high)
    return 0;
  u64 length = ((u64)high - (u64)low - 1) / (step < 0 ? 0 - (u64)step : (u64)step) + 1;
  return length > (u64)INT64_MAX ? INT64_MAX : (i64)length;
}

/* One bound of a slice, clamped as Python's slice.indices does. */
OPS_INLINE i64 ops_slice_edge(i64 edge, i64 length, i64 step) {
  i64 first = step < 0 ? -1 : 0, last = (i64)((u64)length + (u64)first);
  i64 wrapped = ops_wrap(edge, length);
  return wrapped < first ? first : wrapped > last ? last : wrapped;
}

/* The product of two sizes, saturating. */
OPS_INLINE i64 ops_size_times(i64 a, i64 b) {
  bool overflows = ((u64)a | (u64)b) >> 31 != 0 && b > 0 && a > INT64_MAX / b;
  return overflows ? INT64_MAX : (i64)((u64)a * (u64)b);
}

#endif
