/* The inner loops of matrix products. The build lets their multiplies and adds fuse. */
#include "cpu/products.h"
#include "cpu/per_isa/vector.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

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

#define TIMES(item, vector) ((item) * (vector))

#define OPS_T f32
#include "cpu/per_isa/products.h"
#undef OPS_T

#define OPS_T f64
#include "cpu/per_isa/products.h"
#undef OPS_T

#undef TIMES

/* A u32 holds two i16 that are neighbours in depth. Multiplying two such adds their two products,
 * which x86 does in one instruction. */
typedef u32 pairs __attribute__((vector_size(OPS_VECTOR_BYTES)));
typedef i32 signed_pairs __attribute__((vector_size(OPS_VECTOR_BYTES)));

OPS_INLINE pairs times_pairs(pairs a, pairs b) {
#if OPS_VECTOR_BYTES == 64
  return (pairs)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#elif OPS_VECTOR_BYTES == 32
  return (pairs)_mm256_madd_epi16((__m256i)a, (__m256i)b);
#elif defined(__x86_64__)
  return (pairs)_mm_madd_epi16((__m128i)a, (__m128i)b);
#else
  return (pairs)(((signed_pairs)(a << 16) >> 16) * ((signed_pairs)(b << 16) >> 16) +
                 ((signed_pairs)a >> 16) * ((signed_pairs)b >> 16));
#endif
}

#define TIMES(item, vector) times_pairs((pairs){0} + (item), vector)
#define OPS_T u32
#include "cpu/per_isa/products.h"
#undef OPS_T

#define OPS_TEMPLATE "cpu/per_isa/products_whole.h"
#include "kernel/scalar/each_type.h"

static void add_narrow(u64 *restrict sums, const u32 *restrict terms, i64 count) {
  for (i64 i = 0; i < count; i++)
    sums[i] += (u64)(i32)terms[i];
}

#define WHOLE(T) [OPS_TYPE_##T] = {pair_columns_##T, pair_rows_##T, multiply_##T}

const ops_multiplier OPS_PER_ISA(ops_multiplier) = {
    multiply_f32,
    multiply_f64,
    by_blocks_u32,
    add_narrow,
    {WHOLE(i8), WHOLE(i16), WHOLE(i32), WHOLE(i64), WHOLE(u8), WHOLE(u16), WHOLE(u32), WHOLE(u64)}};
