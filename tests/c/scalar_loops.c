/* Puts each scalar function of the runtime in a loop, for ctypes. Compiles as C and as C++. */
#include "kernel/scalar.h"

#ifdef __cplusplus
#define EXPORT extern "C"
#else
#define EXPORT
#endif

#define LOOP(name, Out, A, B, expression)                                                          \
  EXPORT void name(i64 n, Out *__restrict out, const A *__restrict as, const B *__restrict bs) {   \
    _Pragma("omp simd") for (i64 i = 0; i < n; i++) {                                              \
      A a = as[i];                                                                                 \
      __attribute__((unused)) B b = bs[i];                                                         \
      out[i] = expression;                                                                         \
    }                                                                                              \
  }

#define UNARY(name, Out, T) LOOP(name##_##T, Out, T, T, ops_##name(T, a))
#define BINARY(name, Out, T) LOOP(name##_##T, Out, T, T, ops_##name(T, a, b))
#define FORMS(name, T) BINARY(name, T, T) BINARY(name##_fast, T, T) BINARY(name##_is_easy, b8, T)

#define EACH_WHOLE(F) F(b8) F(i8) F(i16) F(i32) F(i64) F(u8) F(u16) F(u32) F(u64)
#define EACH_REAL(F) EACH_WHOLE(F) F(f32) F(f64)
#define EACH_COMPUTING(F) EACH_REAL(F) F(c64) F(c128)

/* clang-format off */
#define CAST(To, From) LOOP(cast_##To##_##From, To, From, From, ops_cast(To, From, a))
#define CASTS(T)                                                                                   \
  CAST(b8, T) CAST(i8, T) CAST(i16, T) CAST(i32, T) CAST(i64, T) CAST(u8, T) CAST(u16, T)          \
  CAST(u32, T) CAST(u64, T) CAST(f16, T) CAST(bf16, T) CAST(f32, T) CAST(f64, T) CAST(c64, T)      \
  CAST(c128, T)
EACH_COMPUTING(CASTS) CASTS(f16) CASTS(bf16)

#define COMPARE(A, B)                                                                              \
  LOOP(less_##A##_##B, b8, A, B, ops_less(A, B, a, b))                                             \
  LOOP(equal_##A##_##B, b8, A, B, ops_equal(A, B, a, b))
#define COMPARISONS(T) COMPARE(T, i32) COMPARE(T, u64) COMPARE(T, f32) COMPARE(i64, T)
COMPARISONS(b8) COMPARISONS(i8) COMPARISONS(u32) COMPARISONS(f64) COMPARISONS(c64)
COMPARE(i32, i32) COMPARE(f32, f32) COMPARE(u64, i64) COMPARE(i64, u64)

#define COMPUTING(T)                                                                               \
  UNARY(abs, OPS_PART(T), T) UNARY(sign, T, T) BINARY(minimum, T, T) BINARY(maximum, T, T)         \
  UNARY(isnan, b8, T) UNARY(isinf, b8, T) UNARY(isfinite, b8, T) FORMS(power, T)                   \
  BINARY(beats_max, b8, T) BINARY(beats_min, b8, T)                                                \
  EXPORT void limits_##T(T *out) { out[0] = ops_lowest(T), out[1] = ops_highest(T); }              \
  EXPORT void argsort_##T(i64 n, i64 *out, const T *values, i64 *spare) {                          \
    ops_argsort(T, values, n, out, spare);                                                         \
  }
EACH_COMPUTING(COMPUTING)

#define REAL(T)                                                                                    \
  UNARY(floor, T, T) UNARY(ceil, T, T) UNARY(trunc, T, T) UNARY(rint, T, T)                        \
  FORMS(floor_div, T) FORMS(mod, T) FORMS(fmod, T) BINARY(ceil_div, T, T)
EACH_REAL(REAL)

#define WHOLE(T)                                                                                   \
  UNARY(invert, T, T) LOOP(shift_left_##T, T, T, i64, ops_shift_left(T, a, b))                     \
  LOOP(shift_right_##T, T, T, i64, ops_shift_right(T, a, b))
EACH_WHOLE(WHOLE)

#define INEXACT(T) UNARY(sqrt, T, T) UNARY(exp, T, T) UNARY(log, T, T)
INEXACT(f32) INEXACT(f64) INEXACT(c64) INEXACT(c128)
LOOP(times_c64, c64, c64, c64, a * b) LOOP(over_c64, c64, c64, c64, -a / b)

/* Two totals, of alternate terms, merged. */
#define TOTAL(T)                                                                                   \
  EXPORT void total_##T(i64 n, T *out, const T *terms) {                                           \
    ops_total(T) totals[2];                                                                        \
    memset(totals, 0, sizeof totals);                                                              \
    for (i64 i = 0; i < n; i++)                                                                    \
      totals[i % 2] = ops_total_add(T, totals[i % 2], terms[i]);                                   \
    *out = ops_total_value(T, ops_total_merge(T, totals[0], totals[1]));                           \
  }
TOTAL(i64) TOTAL(u64) TOTAL(f32) TOTAL(f64) TOTAL(c64) TOTAL(c128)

EXPORT void indices(i64 *out, i64 a, i64 b, i64 c) {
  out[0] = ops_range_length(a, b, c);
  out[1] = ops_slice_edge(a, b, c);
  out[2] = ops_size_times(a, b);
  out[3] = ops_in_range(a, b);
  out[4] = ops_wrap(a, b);
}
/* clang-format on */
