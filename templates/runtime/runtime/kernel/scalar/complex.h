/* Functions of the complex type OPS_T. */

#define OPS_P OPS_PART(OPS_T)
#define OPS_PAIR(re, im) OPS_MAKE_COMPLEX(OPS_T, re, im)

OPS_INLINE OPS_T OPS_FN(lowest)(void) { return OPS_PAIR(-INFINITY, -INFINITY); }
OPS_INLINE OPS_T OPS_FN(highest)(void) { return OPS_PAIR(INFINITY, INFINITY); }

OPS_INLINE bool OPS_FN(isnan)(OPS_T z) { return z != z; }

OPS_INLINE bool OPS_FN(isinf)(OPS_T z) {
  return (int)ops_isinf(OPS_P, OPS_RE(z)) | (int)ops_isinf(OPS_P, OPS_IM(z));
}

OPS_INLINE bool OPS_FN(isfinite)(OPS_T z) { return !OPS_FN(isnan)(z - z); }

OPS_INLINE OPS_P OPS_FN(abs)(OPS_T z) { return ops_hypot(OPS_P, OPS_RE(z), OPS_IM(z)); }

OPS_INLINE OPS_T OPS_FN(sign)(OPS_T z) {
  OPS_P size = OPS_FN(abs)(z), divisor = size == 0 ? 1 : size;
  return OPS_PAIR(OPS_RE(z) / divisor, OPS_IM(z) / divisor);
}

OPS_INLINE OPS_T OPS_FN(minimum)(OPS_T a, OPS_T b) {
  return a != a || (b == b && ops_less(OPS_T, OPS_T, a, b)) ? a : b;
}

OPS_INLINE OPS_T OPS_FN(maximum)(OPS_T a, OPS_T b) {
  return a != a || (b == b && ops_less(OPS_T, OPS_T, b, a)) ? a : b;
}

#ifdef __cplusplus

OPS_INLINE OPS_T OPS_FN(sqrt)(OPS_T z) {
  if (ops_isinf(OPS_P, z.im) || z == OPS_T(0))
    return OPS_T(ops_abs(OPS_P, z.im), z.im);
  /* Scaled by a square, so that the sum neither overflows nor loses digits. */
  OPS_P scale = OPS_FN(abs)(z) > 1 ? (OPS_P)0.5 : (OPS_P)(1 << 30);
  OPS_T scaled = OPS_T(z.re * scale * scale, z.im * scale * scale);
  OPS_P large = ops_sqrt(OPS_P, (ops_abs(OPS_P, scaled.re) + OPS_FN(abs)(scaled)) / 2) / scale;
  OPS_P small = ops_abs(OPS_P, z.im) / (2 * large);
  return OPS_T(z.re < 0 ? small : large, ops_copysign(OPS_P, z.re < 0 ? large : small, z.im));
}

OPS_INLINE OPS_T OPS_FN(exp)(OPS_T z) {
  OPS_P size = ops_exp(OPS_P, z.re);
  if (z.im == 0)
    return OPS_T(size, z.im);
  return OPS_T(size * ops_cos(OPS_P, z.im), size * ops_sin(OPS_P, z.im));
}

OPS_INLINE OPS_T OPS_FN(log)(OPS_T z) {
  OPS_P size = OPS_FN(abs)(z), angle = ops_arctan2(OPS_P, z.im, z.re);
  if (!(size > (OPS_P)0.7 && size < (OPS_P)1.4))
    return OPS_T(ops_log(OPS_P, size), angle);
  /* Near the unit circle, the rounding of the size would swamp its logarithm. */
  f64 x = fmax(fabs((f64)z.re), fabs((f64)z.im)), y = fmin(fabs((f64)z.re), fabs((f64)z.im));
  return OPS_T((OPS_P)(log1p((x - 1) * (x + 1) + y * y) / 2), angle);
}

#else

#if OPS_WIDTH(OPS_T) == 64
#define OPS_LIBM(name) __builtin_##name##f
#else
#define OPS_LIBM(name) __builtin_##name
#endif
OPS_INLINE OPS_T OPS_FN(sqrt)(OPS_T z) { return OPS_LIBM(csqrt)(z); }
OPS_INLINE OPS_T OPS_FN(exp)(OPS_T z) { return OPS_LIBM(cexp)(z); }
OPS_INLINE OPS_T OPS_FN(log)(OPS_T z) { return OPS_LIBM(clog)(z); }
#undef OPS_LIBM

#endif

/* Small whole exponents multiply, which is exact for such as i squared. */
static inline OPS_ANYWHERE OPS_T OPS_FN(power)(OPS_T z, OPS_T exponent) {
  OPS_T zero = OPS_PAIR(0, 0), one = OPS_PAIR(1, 0), product = one;
  i8 times = ops_cast(i8, OPS_T, exponent);
  if (z == zero && exponent != zero)
    return OPS_RE(exponent) > 0 ? zero : OPS_PAIR(NAN, NAN);
  if (exponent != OPS_PAIR(times, 0))
    return OPS_FN(exp)(exponent * OPS_FN(log)(z));
  for (int bits = times < 0 ? -times : times; bits; bits >>= 1, z = z * z)
    product = bits & 1 ? product * z : product;
  return times < 0 ? one / product : product;
}

OPS_INLINE OPS_T OPS_FN(power_fast)(OPS_T z, OPS_T exponent) { return OPS_FN(power)(z, exponent); }
OPS_INLINE bool OPS_FN(power_is_easy)(OPS_T z, OPS_T exponent) {
  return (void)z, (void)exponent, true;
}

#undef OPS_P
#undef OPS_PAIR
