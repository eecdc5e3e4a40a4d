/* Arithmetic on single values, in C11 and in CUDA C++.
 *
 * Each macro takes the name of a type first: ops_mod(f32, x, y) calls ops_mod_f32(x, y). The
 * functions are defined for every argument, so they may run speculatively, and have no branches
 * that would keep a loop from vectorising. An integer divided by zero gives 0.
 *
 * Some fall back on slow code for hard arguments. Each of those has a `_fast` form, which
 * vectorises, and gives the same bits wherever `_is_easy` holds.
 */
#ifndef OPS_SCALAR_H
#define OPS_SCALAR_H

#include "kernel/scalar/types.h"

#include "kernel/scalar/half.h"
#include "kernel/scalar/index.h"

/* Any two types. A float truncates and saturates to an integer, and NaN gives 0. */
#define ops_cast(To, From, ...) OPS_OF_PAIR(ops_cast_, To, From)(__VA_ARGS__)

/* Any two types. Integers compare exactly; otherwise a float beats an integer, and the wider wins.
 */
#define ops_less(A, B, a, b) OPS_COMPARE(ops_less_, A, B, a, b)
#define ops_equal(A, B, a, b) OPS_COMPARE(ops_equal_, A, B, a, b)
#define OPS_COMPARE(name, A, B, a, b)                                                              \
  OPS_OF_PAIR(name, OPS_SUM(A), OPS_SUM(B))(ops_cast(OPS_SUM(A), A, a), ops_cast(OPS_SUM(B), B, b))

/* Computing types. Complex numbers are ordered by their real parts, then their imaginary ones. */
#define ops_lowest(T) OPS_OF(ops_lowest_, T)()
#define ops_highest(T) OPS_OF(ops_highest_, T)()
#define ops_abs(T, ...) OPS_OF(ops_abs_, T)(__VA_ARGS__)
#define ops_sign(T, ...) OPS_OF(ops_sign_, T)(__VA_ARGS__)
#define ops_minimum(T, ...) OPS_OF(ops_minimum_, T)(__VA_ARGS__)
#define ops_maximum(T, ...) OPS_OF(ops_maximum_, T)(__VA_ARGS__)
#define ops_isnan(T, ...) OPS_OF(ops_isnan_, T)(__VA_ARGS__)
#define ops_isinf(T, ...) OPS_OF(ops_isinf_, T)(__VA_ARGS__)
#define ops_isfinite(T, ...) OPS_OF(ops_isfinite_, T)(__VA_ARGS__)
#define ops_beats_max(T, ...) OPS_OF(ops_beats_max_, T)(__VA_ARGS__)
#define ops_beats_min(T, ...) OPS_OF(ops_beats_min_, T)(__VA_ARGS__)
#define ops_argsort(T, ...) OPS_OF(ops_argsort_, T)(__VA_ARGS__)
#define ops_power(T, ...) OPS_OF(ops_power_, T)(__VA_ARGS__)
#define ops_power_fast(T, ...) OPS_OF(ops_power_fast_, T)(__VA_ARGS__)
#define ops_power_is_easy(T, ...) OPS_OF(ops_power_is_easy_, T)(__VA_ARGS__)

/* Computing types, except complex ones. */
#define ops_floor(T, ...) OPS_OF(ops_floor_, T)(__VA_ARGS__)
#define ops_ceil(T, ...) OPS_OF(ops_ceil_, T)(__VA_ARGS__)
#define ops_trunc(T, ...) OPS_OF(ops_trunc_, T)(__VA_ARGS__)
#define ops_rint(T, ...) OPS_OF(ops_rint_, T)(__VA_ARGS__)
#define ops_ceil_div(T, ...) OPS_OF(ops_ceil_div_, T)(__VA_ARGS__)
#define ops_floor_div(T, ...) OPS_OF(ops_floor_div_, T)(__VA_ARGS__)
#define ops_floor_div_fast(T, ...) OPS_OF(ops_floor_div_fast_, T)(__VA_ARGS__)
#define ops_floor_div_is_easy(T, ...) OPS_OF(ops_floor_div_is_easy_, T)(__VA_ARGS__)
#define ops_mod(T, ...) OPS_OF(ops_mod_, T)(__VA_ARGS__)
#define ops_mod_fast(T, ...) OPS_OF(ops_mod_fast_, T)(__VA_ARGS__)
#define ops_mod_is_easy(T, ...) OPS_OF(ops_mod_is_easy_, T)(__VA_ARGS__)
#define ops_fmod(T, ...) OPS_OF(ops_fmod_, T)(__VA_ARGS__)
#define ops_fmod_fast(T, ...) OPS_OF(ops_fmod_fast_, T)(__VA_ARGS__)
#define ops_fmod_is_easy(T, ...) OPS_OF(ops_fmod_is_easy_, T)(__VA_ARGS__)

/* Whole types. A count is an i64. */
#define ops_shift_left(T, ...) OPS_OF(ops_shift_left_, T)(__VA_ARGS__)
#define ops_shift_right(T, ...) OPS_OF(ops_shift_right_, T)(__VA_ARGS__)
#define ops_invert(T, ...) OPS_OF(ops_invert_, T)(__VA_ARGS__)

/* Floats and complex numbers. */
#define ops_sqrt(T, ...) OPS_OF(ops_sqrt_, T)(__VA_ARGS__)
#define ops_exp(T, ...) OPS_OF(ops_exp_, T)(__VA_ARGS__)
#define ops_log(T, ...) OPS_OF(ops_log_, T)(__VA_ARGS__)

/* Floats. exp_nonpositive is a cheaper exp for arguments that are not above 0. */
#define ops_exp_nonpositive(T, ...) OPS_OF(ops_exp_nonpositive_, T)(__VA_ARGS__)
#define ops_expm1(T, ...) OPS_OF(ops_expm1_, T)(__VA_ARGS__)
#define ops_log1p(T, ...) OPS_OF(ops_log1p_, T)(__VA_ARGS__)
#define ops_log2(T, ...) OPS_OF(ops_log2_, T)(__VA_ARGS__)
#define ops_log10(T, ...) OPS_OF(ops_log10_, T)(__VA_ARGS__)
#define ops_sigmoid(T, ...) OPS_OF(ops_sigmoid_, T)(__VA_ARGS__)
#define ops_erf(T, ...) OPS_OF(ops_erf_, T)(__VA_ARGS__)
#define ops_sinh(T, ...) OPS_OF(ops_sinh_, T)(__VA_ARGS__)
#define ops_cosh(T, ...) OPS_OF(ops_cosh_, T)(__VA_ARGS__)
#define ops_tanh(T, ...) OPS_OF(ops_tanh_, T)(__VA_ARGS__)
#define ops_arcsin(T, ...) OPS_OF(ops_arcsin_, T)(__VA_ARGS__)
#define ops_arccos(T, ...) OPS_OF(ops_arccos_, T)(__VA_ARGS__)
#define ops_arctan(T, ...) OPS_OF(ops_arctan_, T)(__VA_ARGS__)
#define ops_arcsinh(T, ...) OPS_OF(ops_arcsinh_, T)(__VA_ARGS__)
#define ops_arccosh(T, ...) OPS_OF(ops_arccosh_, T)(__VA_ARGS__)
#define ops_arctanh(T, ...) OPS_OF(ops_arctanh_, T)(__VA_ARGS__)
#define ops_arctan2(T, ...) OPS_OF(ops_arctan2_, T)(__VA_ARGS__)
#define ops_hypot(T, ...) OPS_OF(ops_hypot_, T)(__VA_ARGS__)
#define ops_copysign(T, ...) OPS_OF(ops_copysign_, T)(__VA_ARGS__)
#define ops_sin(T, ...) OPS_OF(ops_sin_, T)(__VA_ARGS__)
#define ops_sin_fast(T, ...) OPS_OF(ops_sin_fast_, T)(__VA_ARGS__)
#define ops_sin_is_easy(T, ...) OPS_OF(ops_sin_is_easy_, T)(__VA_ARGS__)
#define ops_cos(T, ...) OPS_OF(ops_cos_, T)(__VA_ARGS__)
#define ops_cos_fast(T, ...) OPS_OF(ops_cos_fast_, T)(__VA_ARGS__)
#define ops_cos_is_easy(T, ...) OPS_OF(ops_cos_is_easy_, T)(__VA_ARGS__)
#define ops_tan(T, ...) OPS_OF(ops_tan_, T)(__VA_ARGS__)
#define ops_tan_fast(T, ...) OPS_OF(ops_tan_fast_, T)(__VA_ARGS__)
#define ops_tan_is_easy(T, ...) OPS_OF(ops_tan_is_easy_, T)(__VA_ARGS__)

/* Summing types: an accurate running sum. `= {0}` is empty; adding and merging return a new one. */
#define ops_total(T) OPS_OF(ops_total_, T)
#define ops_total_add(T, ...) OPS_OF(ops_total_add_, T)(__VA_ARGS__)
#define ops_total_merge(T, ...) OPS_OF(ops_total_merge_, T)(__VA_ARGS__)
#define ops_total_value(T, ...) OPS_OF(ops_total_value_, T)(__VA_ARGS__)

#define OPS_TEMPLATE "kernel/scalar/casts.h"
#include "kernel/scalar/each_type.h"

#include "kernel/scalar/compare.h"

#define OPS_TEMPLATE "kernel/scalar/functions.h"
#include "kernel/scalar/each_type.h"

#include "kernel/scalar/totals.h"

#endif
