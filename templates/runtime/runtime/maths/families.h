/* Defines every function for the float type that is OPS_BITS wide. Included once for each width, so
 * neither this header nor those it includes has a guard. No macro outlives it. */

#if OPS_BITS == 32
#define OPS_PICK(f32, f64) f32
#else
#define OPS_PICK(f32, f64) f64
#endif

#if defined(__FMA__) || defined(__aarch64__)
#define OPS_FUSED 1
#else
#define OPS_FUSED 0
#endif

#define OPS_REAL OPS_PICK(float, double)
#define OPS_WORD OPS_PICK(uint32_t, uint64_t)
#define OPS_FRACTION_BITS OPS_PICK(23, 52)
#define OPS_BIAS OPS_PICK(127, 1023)
#define OPS_K(constant) ((OPS_REAL)(constant))

#define OPS_FORCED static inline __attribute__((always_inline))
#define OPS_FN(name) OPS_PICK(ops_##name##_f32, ops_##name##_f64)
#define OPS_LIBM(name) OPS_PICK(name##f, name)
#define OPS_FABS OPS_LIBM(fabs)
#define OPS_COPYSIGN OPS_LIBM(copysign)

#if OPS_FUSED
#define OPS_MUL_ADD(a, b, c) OPS_LIBM(fma)(a, b, c)
#else
#define OPS_MUL_ADD(a, b, c) ((a) * (b) + (c))
#endif

#define OPS_POLYNOMIAL(x, terms) OPS_FN(horner)(x, terms, sizeof(terms) / sizeof(OPS_REAL))

/* Adding this to a small number rounds it to an integer, left in the low bits of the sum. */
#define OPS_ROUNDER OPS_PICK(0x1.8p23f, 0x1.8p52)

/* Each HI + LO holds more digits than the type. Any exponent times OPS_LN2_HI is exact. */
#define OPS_LN2_HI OPS_PICK(0x1.62e4p-1f, 0x1.62e42fefa38p-1)
#define OPS_LN2_LO OPS_PICK(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45)
#define OPS_LOG2E_HI OPS_K(0x1.71547652b82fep0)
#define OPS_LOG2E_LO OPS_PICK(0x1.4ae0cp-26f, 0x1.777d0ffda0d24p-56)
#define OPS_HALF_PI_HI OPS_K(0x1.921fb54442d18p0)
#define OPS_HALF_PI_LO OPS_PICK(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54)

/* Each block builds on those above it. */
#include "bits.h"

#include "exp.h"
#include "hypot.h"
#include "inverse_trig.h"
#include "log.h"
#include "remainder.h"
#include "trig.h"

#include "erf.h"
#include "hyperbolic.h"
#include "power.h"

#undef OPS_PICK
#undef OPS_FUSED
#undef OPS_REAL
#undef OPS_WORD
#undef OPS_FRACTION_BITS
#undef OPS_BIAS
#undef OPS_K
#undef OPS_FORCED
#undef OPS_FN
#undef OPS_LIBM
#undef OPS_FABS
#undef OPS_COPYSIGN
#undef OPS_MUL_ADD
#undef OPS_POLYNOMIAL
#undef OPS_ROUNDER
#undef OPS_LN2_HI
#undef OPS_LN2_LO
#undef OPS_LOG2E_HI
#undef OPS_LOG2E_LO
#undef OPS_HALF_PI_HI
#undef OPS_HALF_PI_LO
