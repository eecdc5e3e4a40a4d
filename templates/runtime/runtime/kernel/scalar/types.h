/* The types of kernels. A type's name is also a token, which macros paste into other names. */
#ifndef OPS_SCALAR_TYPES_H
#define OPS_SCALAR_TYPES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifndef __cplusplus
#include "maths/maths.h"
#endif

#ifdef __CUDACC__
#define OPS_ANYWHERE __host__ __device__
#else
#define OPS_ANYWHERE
#endif
#define OPS_INLINE static inline OPS_ANYWHERE __attribute__((always_inline))

typedef uint8_t b8; /* Not bool, for which a stored byte above 1 would be undefined. */
typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef uint16_t f16; /* These two are bit patterns: only ops_cast understands them. */
typedef uint16_t bf16;
typedef float f32;
typedef double f64;

/* <complex.h> stays out, since it takes the name I. */
#ifdef __cplusplus
#include "kernel/scalar/complex_struct.h"
typedef ops_complex<f32> c64;
typedef ops_complex<f64> c128;
#define OPS_RE(z) ((z).re)
#define OPS_IM(z) ((z).im)
#define OPS_MAKE_COMPLEX(T, re, im) T((OPS_PART(T))(re), (OPS_PART(T))(im))
#else
typedef float _Complex c64;
typedef double _Complex c128;
#define OPS_RE(z) (__real__(z))
#define OPS_IM(z) (__imag__(z))
#define OPS_MAKE_COMPLEX(T, re, im) __builtin_complex((OPS_PART(T))(re), (OPS_PART(T))(im))
#endif

/* Both expand their arguments first. */
#define OPS_OF(prefix, T) OPS_PASTE(prefix, T)
#define OPS_OF_PAIR(prefix, A, B) OPS_PASTE_PAIR(prefix, A, B)
#define OPS_PASTE(prefix, T) prefix##T
#define OPS_PASTE_PAIR(prefix, A, B) prefix##A##_##B

#define OPS_KIND_BOOL 0
#define OPS_KIND_UNSIGNED 1
#define OPS_KIND_SIGNED 2
#define OPS_KIND_HALF 3
#define OPS_KIND_FLOAT 4
#define OPS_KIND_COMPLEX 5

#define OPS_TRAITS_b8(pick) pick(OPS_KIND_BOOL, 8, b8, i64, f64, b8)
#define OPS_TRAITS_i8(pick) pick(OPS_KIND_SIGNED, 8, i8, i64, f64, i8)
#define OPS_TRAITS_i16(pick) pick(OPS_KIND_SIGNED, 16, i16, i64, f64, i16)
#define OPS_TRAITS_i32(pick) pick(OPS_KIND_SIGNED, 32, i32, i64, f64, i32)
#define OPS_TRAITS_i64(pick) pick(OPS_KIND_SIGNED, 64, i64, i64, f64, i64)
#define OPS_TRAITS_u8(pick) pick(OPS_KIND_UNSIGNED, 8, u8, u64, f64, u8)
#define OPS_TRAITS_u16(pick) pick(OPS_KIND_UNSIGNED, 16, u16, u64, f64, u16)
#define OPS_TRAITS_u32(pick) pick(OPS_KIND_UNSIGNED, 32, u32, u64, f64, u32)
#define OPS_TRAITS_u64(pick) pick(OPS_KIND_UNSIGNED, 64, u64, u64, f64, u64)
#define OPS_TRAITS_f16(pick) pick(OPS_KIND_HALF, 16, f32, f32, f32, f32)
#define OPS_TRAITS_bf16(pick) pick(OPS_KIND_HALF, 16, f32, f32, f32, f32)
#define OPS_TRAITS_f32(pick) pick(OPS_KIND_FLOAT, 32, f32, f32, f32, f32)
#define OPS_TRAITS_f64(pick) pick(OPS_KIND_FLOAT, 64, f64, f64, f64, f64)
#define OPS_TRAITS_c64(pick) pick(OPS_KIND_COMPLEX, 64, c64, c64, c64, f32)
#define OPS_TRAITS_c128(pick) pick(OPS_KIND_COMPLEX, 128, c128, c128, c128, f64)

#define OPS_PICK_KIND(kind, width, calc, sum, real, part) kind
#define OPS_PICK_WIDTH(kind, width, calc, sum, real, part) width
#define OPS_PICK_CALC(kind, width, calc, sum, real, part) calc
#define OPS_PICK_SUM(kind, width, calc, sum, real, part) sum
#define OPS_PICK_REAL(kind, width, calc, sum, real, part) real
#define OPS_PICK_PART(kind, width, calc, sum, real, part) part

/* Constants, which #if can test. */
#define OPS_KIND(T) OPS_OF(OPS_TRAITS_, T)(OPS_PICK_KIND)
#define OPS_WIDTH(T) OPS_OF(OPS_TRAITS_, T)(OPS_PICK_WIDTH)
#define OPS_IS_WHOLE(T) (OPS_KIND(T) <= OPS_KIND_SIGNED)

/* The types in which T is computed, summed and divided, and the type of its magnitude. */
#define OPS_CALC(T) OPS_OF(OPS_TRAITS_, T)(OPS_PICK_CALC)
#define OPS_SUM(T) OPS_OF(OPS_TRAITS_, T)(OPS_PICK_SUM)
#define OPS_REAL(T) OPS_OF(OPS_TRAITS_, T)(OPS_PICK_REAL)
#define OPS_PART(T) OPS_OF(OPS_TRAITS_, T)(OPS_PICK_PART)

#define OPS_TYPE(T) OPS_OF(OPS_TYPE_, T)

/* The integers as wide as T. */
#define OPS_UNSIGNED(T) OPS_OF(u, OPS_WIDTH(T))
#define OPS_SIGNED(T) OPS_OF(i, OPS_WIDTH(T))

#define OPS_WHOLE_HIGHEST(T)                                                                       \
  (OPS_KIND(T) == OPS_KIND_BOOL                                                                    \
       ? (T)1                                                                                      \
       : (T)(UINT64_MAX >> (64 - OPS_WIDTH(T) + (OPS_KIND(T) == OPS_KIND_SIGNED))))
#define OPS_WHOLE_LOWEST(T) (OPS_KIND(T) == OPS_KIND_SIGNED ? (T)~OPS_WHOLE_HIGHEST(T) : (T)0)

#define OPS_DEFINE_BIT_COPY(name, To, From)                                                        \
  OPS_INLINE To name(From from) {                                                                  \
    To to;                                                                                         \
    memcpy(&to, &from, sizeof to);                                                                 \
    return to;                                                                                     \
  }
OPS_DEFINE_BIT_COPY(ops_bits_of_f32, u32, f32)
OPS_DEFINE_BIT_COPY(ops_bits_of_f64, u64, f64)
OPS_DEFINE_BIT_COPY(ops_from_bits_f32, f32, u32)
OPS_DEFINE_BIT_COPY(ops_from_bits_f64, f64, u64)
#undef OPS_DEFINE_BIT_COPY

#endif
