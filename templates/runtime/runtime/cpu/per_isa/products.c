/* The inner loops of matrix products. The build lets their multiplies and adds fuse. */
#include "cpu/products.h"
#include "cpu/per_isa/vector.h"

/* A block of sums fills three quarters of the vector registers. */
#define BLOCK_ROWS 6
#if defined(__AVX512F__) || defined(__aarch64__)
#define BLOCK_VECTORS 4
#else
#define BLOCK_VECTORS 2
#endif

#define UNROLLED _Pragma("GCC unroll 8")

OPS_INLINE i64 row_start(const ops_matrix *matrix, i64 row) {
  return matrix->offset + (matrix->starts ? matrix->starts[row] : row * matrix->row_step);
}

/* The height of the next block. Two of 4 keep the multipliers busier than one of 6 and one of 2. */
OPS_INLINE i64 rows_for(i64 rest) {
  return rest >= BLOCK_ROWS && rest != 8 ? BLOCK_ROWS : rest >= 4 ? 4 : ops_minimum(i64, rest, 2);
}

#define OPS_T f32
#include "cpu/per_isa/products.h"
#undef OPS_T

#define OPS_T f64
#include "cpu/per_isa/products.h"
#undef OPS_T

#define OPS_TEMPLATE "cpu/per_isa/products_whole.h"
#include "kernel/scalar/each_type.h"

static void add_floats(u64 *restrict sums, const f32 *restrict terms, i64 count) {
  for (i64 i = 0; i < count; i++)
    sums[i] += (u64)(i32)terms[i];
}

#define WHOLE(T) [OPS_TYPE_##T] = {to_floats_##T, multiply_##T}

const ops_multiplier OPS_PER_ISA(ops_multiplier) = {
    multiply_f32,
    multiply_f64,
    add_floats,
    {WHOLE(i8), WHOLE(i16), WHOLE(i32), WHOLE(i64), WHOLE(u8), WHOLE(u16), WHOLE(u32), WHOLE(u64)}};
