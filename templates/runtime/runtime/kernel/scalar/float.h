/* Functions of the float type OPS_T, besides those of maths/. */

#if OPS_WIDTH(OPS_T) == 32
#define OPS_LIBM(name) name##f
#else
#define OPS_LIBM(name) name
#endif

#ifdef __cplusplus
#include "kernel/scalar/libm.h"
#endif

OPS_INLINE OPS_T OPS_FN(lowest)(void) { return -(OPS_T)INFINITY; }
OPS_INLINE OPS_T OPS_FN(highest)(void) { return (OPS_T)INFINITY; }

OPS_INLINE OPS_T OPS_FN(abs)(OPS_T x) { return OPS_LIBM(fabs)(x); }
OPS_INLINE OPS_T OPS_FN(sqrt)(OPS_T x) { return OPS_LIBM(sqrt)(x); }
OPS_INLINE OPS_T OPS_FN(floor)(OPS_T x) { return OPS_LIBM(floor)(x); }
OPS_INLINE OPS_T OPS_FN(ceil)(OPS_T x) { return OPS_LIBM(ceil)(x); }
OPS_INLINE OPS_T OPS_FN(trunc)(OPS_T x) { return OPS_LIBM(trunc)(x); }
OPS_INLINE OPS_T OPS_FN(rint)(OPS_T x) { return OPS_LIBM(rint)(x); }
OPS_INLINE OPS_T OPS_FN(copysign)(OPS_T x, OPS_T y) { return OPS_LIBM(copysign)(x, y); }

OPS_INLINE bool OPS_FN(isnan)(OPS_T x) { return x != x; }
OPS_INLINE bool OPS_FN(isinf)(OPS_T x) { return OPS_FN(abs)(x) == (OPS_T)INFINITY; }
OPS_INLINE bool OPS_FN(isfinite)(OPS_T x) { return OPS_FN(abs)(x) < (OPS_T)INFINITY; }

OPS_INLINE OPS_T OPS_FN(sign)(OPS_T x) {
  return OPS_FN(abs)(x) > 0 ? OPS_FN(copysign)(1, x) : OPS_FN(abs)(x);
}

/* The two orders of choosing differ only for zeros and NaN. Merging their bits keeps NaN, and puts
 * -0 below +0, so that no order or grouping of the operands changes a result. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800 && OPS_WIDTH(OPS_T) == 32
/* These cards have one instruction that does the same. */
OPS_INLINE OPS_T OPS_FN(minimum)(OPS_T a, OPS_T b) {
  asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}

OPS_INLINE OPS_T OPS_FN(maximum)(OPS_T a, OPS_T b) {
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
}
#else
OPS_INLINE OPS_T OPS_FN(minimum)(OPS_T a, OPS_T b) {
  return OPS_FN(from_bits)(OPS_FN(bits_of)(a < b ? a : b) | OPS_FN(bits_of)(b < a ? b : a));
}

OPS_INLINE OPS_T OPS_FN(maximum)(OPS_T a, OPS_T b) {
  OPS_UNSIGNED(OPS_T) one = OPS_FN(bits_of)(a > b ? a : b), other = OPS_FN(bits_of)(b > a ? b : a);
  return OPS_FN(from_bits)((one | other) ^ ((one ^ other) & OPS_FN(bits_of)(-(OPS_T)0)));
}
#endif

/* Each of these takes what fmod leaves. */
OPS_INLINE bool OPS_FN(was_rounded_up)(OPS_T rest, OPS_T b) {
  return rest * OPS_FN(copysign)(1, b) < 0;
}

OPS_INLINE OPS_T OPS_FN(mod_from)(OPS_T a, OPS_T b, OPS_T rest) {
  return (void)a, OPS_FN(copysign)(OPS_FN(was_rounded_up)(rest, b) ? rest + b : rest, b);
}

OPS_INLINE OPS_T OPS_FN(floor_div_from)(OPS_T a, OPS_T b, OPS_T rest) {
  /* Whole, but for the rounding of the subtraction and the division. */
  OPS_T near = (a - rest) / b - (OPS_FN(was_rounded_up)(rest, b) ? (OPS_T)1 : 0);
  OPS_T below = OPS_FN(floor)(near), plain = a / b;
  OPS_T whole = OPS_FN(copysign)(below + (near - below > (OPS_T)0.5 ? (OPS_T)1 : 0), plain);
  return b == 0 ? plain : whole;
}

#define OPS_DEFINE_FORMS(name)                                                                     \
  OPS_INLINE OPS_T OPS_FN(name)(OPS_T a, OPS_T b) {                                                \
    return OPS_FN(name##_from)(a, b, OPS_FN(fmod)(a, b));                                          \
  }                                                                                                \
  OPS_INLINE OPS_T OPS_FN(name##_fast)(OPS_T a, OPS_T b) {                                         \
    return OPS_FN(name##_from)(a, b, OPS_FN(fmod_fast)(a, b));                                     \
  }                                                                                                \
  OPS_INLINE bool OPS_FN(name##_is_easy)(OPS_T a, OPS_T b) { return OPS_FN(fmod_is_easy)(a, b); }

OPS_DEFINE_FORMS(mod)
OPS_DEFINE_FORMS(floor_div)

OPS_INLINE OPS_T OPS_FN(ceil_div)(OPS_T a, OPS_T b) { return -OPS_FN(floor_div)(-a, b); }

#undef OPS_DEFINE_FORMS
#undef OPS_LIBM
