/* Division by a number that the host knows, as a multiplication: a GPU has no divider. */
#ifndef OPS_CUDA_DIVISOR_CUH
#define OPS_CUDA_DIVISOR_CUH

#include "kernel/tuples.h"

/* The least `shift` for which `1 << shift` is not below `count`. */
OPS_SHARED int ops_log2_above(i64 count) {
  int shift = 0;
  while (shift < 63 && (i64)1 << shift < count)
    shift++;
  return shift;
}

/* Granlund and Montgomery's method. It is exact for every dividend that is not negative. */
struct ops_divisor {
  i64 value;
  u64 magic;
  int shift;

  OPS_ANYWHERE i64 quotient(i64 n) const {
#ifdef __CUDA_ARCH__
    const u64 high = __umul64hi((u64)n, magic);
#else
    const u64 high = (u64)((__uint128_t)(u64)n * magic >> 64);
#endif
    return (i64)((high + (u64)n) >> shift);
  }

  OPS_ANYWHERE i64 remainder(i64 n) const { return n - quotient(n) * value; }
};

/* A divisor below 1 counts as 1: it belongs to a loop that is empty. */
OPS_SHARED ops_divisor ops_divisor_of(i64 value) {
  value = value < 1 ? 1 : value;
  const int shift = ops_log2_above(value);
  const __uint128_t excess = ((u64)1 << shift) - (u64)value;
  return {value, (u64)((excess << 64) / (u64)value) + 1, shift};
}

/* A shape, for taking flat positions apart as ops_unravel and ops_spread do. */
struct ops_radices {
  int count;
  ops_divisor at[OPS_MAX_ITEMS];

  OPS_ANYWHERE i64 spread(i64 flat, const ops_dims &strides) const {
    u64 offset = 0;
#pragma unroll 1
    for (int d = count - 1; d > 0; d--) {
      offset += (u64)at[d].remainder(flat) * (u64)strides.at[d];
      flat = at[d].quotient(flat);
    }
    return (i64)(offset + (u64)flat * (u64)strides.at[0]);
  }
};

static inline ops_radices ops_radices_of(const ops_dims &shape) {
  ops_radices radices = {(int)shape.count, {}};
  for (int d = 0; d < radices.count; d++)
    radices.at[d] = ops_divisor_of(shape.at[d]);
  return radices;
}

/* How far ops_spread moves from one position to the next, and whether that is always the same. */
static inline i64 ops_even_step(const ops_dims &shape, const ops_dims &strides) {
  for (i64 d = shape.count - 1; d >= 0; d--)
    if (shape.at[d] != 1)
      return strides.at[d];
  return 0;
}

static inline bool ops_is_even(const ops_dims &shape, const ops_dims &strides) {
  u64 expected = (u64)ops_even_step(shape, strides);
  for (i64 d = shape.count - 1; d >= 0; d--) {
    if (shape.at[d] != 1 && (u64)strides.at[d] != expected)
      return false;
    expected *= (u64)shape.at[d];
  }
  return true;
}

#endif
