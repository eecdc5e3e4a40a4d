/* Division of the whole type OPS_T. No CPU divides vectors of integers, so it goes through floats:
 * the float quotient of two integers that it holds exactly truncates to the right one. */

/* Divisors of 0 and -1 can trap. For both, the quotient wanted is the product, and the rest is 0.
 */
OPS_INLINE bool OPS_FN(may_trap)(OPS_T b) {
  const OPS_T count = OPS_KIND(OPS_T) == OPS_KIND_SIGNED;
  return (OPS_UNSIGNED(OPS_T))OPS_FN(plus)(b, count) <= (OPS_UNSIGNED(OPS_T))count;
}

/* Turns both into 1 without a choice, which a compiler would make again on the wider floats. */
OPS_INLINE OPS_T OPS_FN(safe_divisor)(OPS_T b) {
  const OPS_T traps = OPS_FN(may_trap)(b);
  return (OPS_T)((b & (traps - 1)) | traps);
}

/* Truncates a / safe_divisor(b). */
OPS_INLINE OPS_T OPS_FN(quotient)(OPS_T a, OPS_T b) {
  OPS_T divisor = OPS_FN(safe_divisor)(b);
#if defined(__cplusplus) || OPS_WIDTH(OPS_T) == 64
  return (OPS_T)(a / divisor);
#elif OPS_WIDTH(OPS_T) == 32
  return (OPS_T)((f64)a / (f64)divisor);
#else
  return (OPS_T)(i32)((f32)a / (f32)divisor);
#endif
}

#if defined(__cplusplus) || OPS_WIDTH(OPS_T) < 64

OPS_INLINE bool OPS_FN(quotient_is_easy)(OPS_T a, OPS_T b) { return (void)a, (void)b, true; }
OPS_INLINE OPS_T OPS_FN(quotient_fast)(OPS_T a, OPS_T b) { return OPS_FN(quotient)(a, b); }

#else

OPS_INLINE bool OPS_FN(quotient_is_easy)(OPS_T a, OPS_T b) {
  const u64 shift = OPS_KIND(OPS_T) == OPS_KIND_SIGNED ? (u64)1 << 50 : 0;
  return (((u64)a + shift) | ((u64)b + shift)) >> 51 == 0;
}

/* Only AVX-512 converts 64-bit integers, so they travel in the low bits of a large double. */
OPS_INLINE OPS_T OPS_FN(quotient_fast)(OPS_T a, OPS_T b) {
  const f64 carrier = 0x1.8p52;
  f64 x = ops_from_bits_f64(ops_bits_of_f64(carrier) + (u64)a) - carrier;
  f64 y = ops_from_bits_f64(ops_bits_of_f64(carrier) + (u64)OPS_FN(safe_divisor)(b)) - carrier;
  f64 quotient = trunc(x / y);
  return (OPS_T)(ops_bits_of_f64(quotient + carrier) - ops_bits_of_f64(carrier));
}

#endif

/* Each of these takes that quotient. */
OPS_INLINE OPS_T OPS_FN(fmod_from)(OPS_T a, OPS_T b, OPS_T quotient) {
  return OPS_FN(minus)(a, OPS_FN(times)(quotient, OPS_FN(safe_divisor)(b)));
}

OPS_INLINE bool OPS_FN(was_rounded_up)(OPS_T rest, OPS_T b) {
  return (rest != 0) & OPS_FN(is_negative)((OPS_T)(rest ^ b));
}

OPS_INLINE OPS_T OPS_FN(mod_from)(OPS_T a, OPS_T b, OPS_T quotient) {
  OPS_T rest = OPS_FN(fmod_from)(a, b, quotient);
  return OPS_FN(plus)(rest, OPS_FN(was_rounded_up)(rest, b) ? b : (OPS_T)0);
}

OPS_INLINE OPS_T OPS_FN(floor_div_from)(OPS_T a, OPS_T b, OPS_T quotient) {
  OPS_T below =
      OPS_FN(minus)(quotient, OPS_FN(was_rounded_up)(OPS_FN(fmod_from)(a, b, quotient), b));
  return OPS_FN(may_trap)(b) ? OPS_FN(times)(a, b) : below;
}

OPS_INLINE OPS_T OPS_FN(ceil_div)(OPS_T a, OPS_T b) {
  OPS_T quotient = OPS_FN(quotient)(a, b), rest = OPS_FN(fmod_from)(a, b, quotient);
  OPS_T above = OPS_FN(plus)(quotient, (rest != 0) & !OPS_FN(is_negative)((OPS_T)(rest ^ b)));
  return OPS_FN(may_trap)(b) ? OPS_FN(times)(a, b) : above;
}

#define OPS_DEFINE_FORMS(name)                                                                     \
  OPS_INLINE OPS_T OPS_FN(name)(OPS_T a, OPS_T b) {                                                \
    return OPS_FN(name##_from)(a, b, OPS_FN(quotient)(a, b));                                      \
  }                                                                                                \
  OPS_INLINE OPS_T OPS_FN(name##_fast)(OPS_T a, OPS_T b) {                                         \
    return OPS_FN(name##_from)(a, b, OPS_FN(quotient_fast)(a, b));                                 \
  }                                                                                                \
  OPS_INLINE bool OPS_FN(name##_is_easy)(OPS_T a, OPS_T b) {                                       \
    return OPS_FN(quotient_is_easy)(a, b);                                                         \
  }

OPS_DEFINE_FORMS(fmod)
OPS_DEFINE_FORMS(mod)
OPS_DEFINE_FORMS(floor_div)

#undef OPS_DEFINE_FORMS
