/* Conversions of f16 and bf16, in bit arithmetic: gcc does not vectorise those of _Float16. */
#ifndef OPS_SCALAR_HALF_H
#define OPS_SCALAR_HALF_H

#include "kernel/scalar/types.h"

#ifdef __CUDA_ARCH__

OPS_INLINE f32 ops_widen_f16(f16 half) {
  f32 wide;
  asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(half));
  return wide;
}

OPS_INLINE f16 ops_narrow_f16(f32 wide) {
  f16 half;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(wide));
  return half;
}

#else

#define OPS_F16_REBIAS ((u32)(127 - 15) << 23)

OPS_INLINE f32 ops_widen_f16(f16 half) {
  i32 shifted = (i32)((u32)half << 13 & 0x0fffe000);
  u32 normal = (u32)shifted + (shifted >= 0x0f800000 ? 2 * OPS_F16_REBIAS : OPS_F16_REBIAS);
  /* Lends a subnormal the leading 1 of the least normal number, then takes that number away. */
  u32 tiny = ops_bits_of_f32(ops_from_bits_f32(normal + (1 << 23)) - 1.0f / 16384);
  return ops_from_bits_f32((shifted < (1 << 23) ? tiny : normal) | (u32)half >> 15 << 31);
}

OPS_INLINE f16 ops_narrow_f16(f32 wide) {
  u32 bits = ops_bits_of_f32(wide), size = bits & 0x7fffffff;
  u32 normal = (size - OPS_F16_REBIAS + 0xfff + (size >> 13 & 1)) >> 13;
  /* The last place of 0.5 is that of a subnormal half, so the addition does the rounding. */
  u32 tiny = ops_bits_of_f32(ops_from_bits_f32(size) + 0.5f) - ops_bits_of_f32(0.5f);
  u32 half = (i32)size < 0x38800000 ? tiny : normal;
  half = (i32)half < 0x7c00 ? half : 0x7c00;
  half |= (i32)size > 0x7f800000 ? 0x200 : 0;
  return (f16)(half | (bits >> 16 & 0x8000));
}

#undef OPS_F16_REBIAS

#endif

OPS_INLINE f32 ops_widen_bf16(bf16 half) { return ops_from_bits_f32((u32)half << 16); }

OPS_INLINE bf16 ops_narrow_bf16(f32 wide) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  bf16 half;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(half) : "f"(wide));
  return half;
#else
  u32 bits = ops_bits_of_f32(wide);
  return (bf16)((wide != wide ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
#endif
}

/* These round to odd: the last bit records that digits were lost, so that a later rounding to a
 * half gives what one rounding would. */
OPS_INLINE f32 ops_shorten_f64(f64 x) {
  f32 nearest = (f32)x;
  f64 error = fabs((f64)nearest) - fabs(x);
  u32 toward_zero = ops_bits_of_f32(nearest) - (u32)(error > 0);
  return ops_from_bits_f32(toward_zero | (u32)(fabs(error) > 0));
}

OPS_INLINE u64 ops_shorten_bits(u64 bits, bool is_long) {
  return is_long ? (bits | ((bits & 0x7ff) + 0x7ff)) & ~(u64)0x7ff : bits;
}

OPS_INLINE f32 ops_shorten_u64(u64 n) {
  return ops_shorten_f64((f64)ops_shorten_bits(n, n >> 53 != 0));
}

OPS_INLINE f32 ops_shorten_i64(i64 n) {
  return ops_shorten_f64((f64)(i64)ops_shorten_bits((u64)n, ((u64)n + ((u64)1 << 53)) >> 54 != 0));
}

#endif
