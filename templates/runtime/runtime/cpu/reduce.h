/* Reductions of unit-stride arrays. A result depends on the values and their order, never on where
 * the array lies. They are compiled once for each instruction set, not once for each kernel. */
#ifndef OPS_REDUCE_H
#define OPS_REDUCE_H

#include "cpu/isa.h"
#include "kernel/scalar.h"

/* How many elements to work on at a time, so that a few arrays of them stay in the L1 cache. */
#define OPS_TILE 1024

#define OPS_REDUCTION(prefix, T) OPS_PER_ISA(OPS_OF(prefix, T))

/* Summing types. Lanes and fixed blocks are combined pairwise, so any n is summed accurately. */
#define ops_sum_of(T, ...) OPS_REDUCTION(ops_sum_of_, T)(__VA_ARGS__)

/* Computing types, except complex ones. NaN wins, and no values give the identity. */
#define ops_max_of(T, ...) OPS_REDUCTION(ops_max_of_, T)(__VA_ARGS__)
#define ops_min_of(T, ...) OPS_REDUCTION(ops_min_of_, T)(__VA_ARGS__)

/* The same types, and n > 0. The first NaN, or else the first tie. */
#define ops_argmax_of(T, ...) OPS_REDUCTION(ops_argmax_of_, T)(__VA_ARGS__)
#define ops_argmin_of(T, ...) OPS_REDUCTION(ops_argmin_of_, T)(__VA_ARGS__)

#define OPS_DECLARE(Result, prefix, T)                                                             \
  __attribute__((pure)) Result OPS_REDUCTION(prefix, T)(const T *values, i64 n);
#define OPS_DECLARE_EXTREMES(T)                                                                    \
  OPS_DECLARE(T, ops_max_of_, T)                                                                   \
  OPS_DECLARE(T, ops_min_of_, T)                                                                   \
  OPS_DECLARE(i64, ops_argmax_of_, T)                                                              \
  OPS_DECLARE(i64, ops_argmin_of_, T)

OPS_DECLARE(i64, ops_sum_of_, i64)
OPS_DECLARE(u64, ops_sum_of_, u64)
OPS_DECLARE(f32, ops_sum_of_, f32)
OPS_DECLARE(f64, ops_sum_of_, f64)
OPS_DECLARE(c64, ops_sum_of_, c64)
OPS_DECLARE(c128, ops_sum_of_, c128)

OPS_DECLARE_EXTREMES(b8)
OPS_DECLARE_EXTREMES(i8)
OPS_DECLARE_EXTREMES(i16)
OPS_DECLARE_EXTREMES(i32)
OPS_DECLARE_EXTREMES(i64)
OPS_DECLARE_EXTREMES(u8)
OPS_DECLARE_EXTREMES(u16)
OPS_DECLARE_EXTREMES(u32)
OPS_DECLARE_EXTREMES(u64)
OPS_DECLARE_EXTREMES(f32)
OPS_DECLARE_EXTREMES(f64)

#undef OPS_DECLARE
#undef OPS_DECLARE_EXTREMES

#endif
