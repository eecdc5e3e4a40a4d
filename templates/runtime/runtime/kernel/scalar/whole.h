/* Functions of the whole type OPS_T. They wrap around, by computing in an unsigned type. */

#if OPS_WIDTH(OPS_T) == 64
#define OPS_RING u64
#else
#define OPS_RING u32
#endif

OPS_INLINE OPS_T OPS_FN(lowest)(void) { return OPS_WHOLE_LOWEST(OPS_T); }
OPS_INLINE OPS_T OPS_FN(highest)(void) { return OPS_WHOLE_HIGHEST(OPS_T); }

OPS_INLINE OPS_T OPS_FN(plus)(OPS_T a, OPS_T b) { return (OPS_T)((OPS_RING)a + (OPS_RING)b); }
OPS_INLINE OPS_T OPS_FN(minus)(OPS_T a, OPS_T b) { return (OPS_T)((OPS_RING)a - (OPS_RING)b); }
OPS_INLINE OPS_T OPS_FN(times)(OPS_T a, OPS_T b) { return (OPS_T)((OPS_RING)a * (OPS_RING)b); }

#if OPS_KIND(OPS_T) == OPS_KIND_SIGNED
OPS_INLINE bool OPS_FN(is_negative)(OPS_T x) { return x < 0; }
#else
OPS_INLINE bool OPS_FN(is_negative)(OPS_T x) { return (void)x, false; }
#endif

#if OPS_KIND(OPS_T) == OPS_KIND_BOOL
OPS_INLINE OPS_T OPS_FN(invert)(OPS_T x) { return x == 0; }
#else
OPS_INLINE OPS_T OPS_FN(invert)(OPS_T x) { return (OPS_T)~x; }
#endif

OPS_INLINE OPS_T OPS_FN(abs)(OPS_T x) { return OPS_FN(is_negative)(x) ? OPS_FN(minus)(0, x) : x; }
OPS_INLINE OPS_T OPS_FN(sign)(OPS_T x) { return (OPS_T)((x > 0) - OPS_FN(is_negative)(x)); }
OPS_INLINE OPS_T OPS_FN(minimum)(OPS_T a, OPS_T b) { return a < b ? a : b; }
OPS_INLINE OPS_T OPS_FN(maximum)(OPS_T a, OPS_T b) { return a > b ? a : b; }

OPS_INLINE OPS_T OPS_FN(floor)(OPS_T x) { return x; }
OPS_INLINE OPS_T OPS_FN(ceil)(OPS_T x) { return x; }
OPS_INLINE OPS_T OPS_FN(trunc)(OPS_T x) { return x; }
OPS_INLINE OPS_T OPS_FN(rint)(OPS_T x) { return x; }
OPS_INLINE bool OPS_FN(isnan)(OPS_T x) { return (void)x, false; }
OPS_INLINE bool OPS_FN(isinf)(OPS_T x) { return (void)x, false; }
OPS_INLINE bool OPS_FN(isfinite)(OPS_T x) { return (void)x, true; }

OPS_INLINE OPS_T OPS_FN(shift_left)(OPS_T x, i64 count) {
  OPS_RING shifted = (OPS_RING)x << ((OPS_RING)count & (OPS_WIDTH(OPS_T) - 1));
  return (u64)count < OPS_WIDTH(OPS_T) ? (OPS_T)shifted : (OPS_T)0;
}

OPS_INLINE OPS_T OPS_FN(shift_right)(OPS_T x, i64 count) {
  OPS_T shifted = (OPS_T)(x >> ((OPS_RING)count & (OPS_WIDTH(OPS_T) - 1)));
  return (u64)count < OPS_WIDTH(OPS_T) ? shifted : (OPS_T)(0 - (OPS_RING)OPS_FN(is_negative)(x));
}

/* One bit of the exponent, in powering by squaring. */
OPS_INLINE OPS_T OPS_FN(power_step)(OPS_T product, OPS_T square, OPS_RING bits) {
  return OPS_FN(times)(product, bits & 1 ? square : (OPS_T)1);
}

OPS_INLINE bool OPS_FN(power_is_easy)(OPS_T x, OPS_T exponent) {
  return (void)x, (OPS_UNSIGNED(OPS_T))exponent < 16;
}

OPS_INLINE OPS_T OPS_FN(power_fast)(OPS_T x, OPS_T exponent) {
  OPS_RING bits = (OPS_RING)exponent;
  OPS_T x2 = OPS_FN(times)(x, x), x4 = OPS_FN(times)(x2, x2), x8 = OPS_FN(times)(x4, x4);
  OPS_T low = OPS_FN(power_step)(OPS_FN(power_step)(1, x, bits), x2, bits >> 1);
  return OPS_FN(power_step)(OPS_FN(power_step)(low, x4, bits >> 2), x8, bits >> 3);
}

OPS_INLINE OPS_T OPS_FN(power)(OPS_T x, OPS_T exponent) {
  OPS_T product = 1;
  for (OPS_RING bits = (OPS_UNSIGNED(OPS_T))exponent; bits; bits >>= 1, x = OPS_FN(times)(x, x))
    product = OPS_FN(power_step)(product, x, bits);
  return product;
}

#undef OPS_RING
