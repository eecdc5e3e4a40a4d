/* x^y as e^(y ln x). The exponential magnifies the logarithm's error by up to 745, so that is
 * carried in two floats, which is cheap only with fma: without it, nothing is easy. */

typedef struct {
  OPS_REAL hi, lo;
} OPS_FN(wide);

/* (a + b) exactly, given that |a| >= |b| or a is 0, plus a small extra. */
OPS_FORCED OPS_FN(wide) OPS_FN(wide_sum)(OPS_REAL a, OPS_REAL b, OPS_REAL extra) {
  OPS_REAL hi = a + b;
  return (OPS_FN(wide)){hi, ((a - hi) + b) + extra};
}

OPS_FORCED OPS_FN(wide) OPS_FN(wide_times)(OPS_FN(wide) a, OPS_REAL b) {
  OPS_REAL hi = a.hi * b;
  return (OPS_FN(wide)){hi, OPS_MUL_ADD(a.lo, b, OPS_MUL_ADD(a.hi, b, -hi))};
}

/* ln x = k ln 2 + 2 atanh(s), for positive finite x. */
OPS_FORCED OPS_FN(wide) OPS_FN(wide_log)(OPS_REAL x) {
  /* (2 atanh(s) - 2 s - 2/3 s^3) / s^5, in s^2, for |s| <= 3 - sqrt(8). */
  static const OPS_REAL terms[] = {
#if OPS_BITS == 32
      0.40000153f, 0.2854709f, 0.23419659f
#else
      0.4000000000000227,  0.2857142857009123,  0.2222222252147676, 0.1818178422607567,
      0.15386764041320267, 0.13256656980762446, 0.13197859196050912
#endif
  };
  const OPS_FN(wide) two_thirds = {OPS_K(2) / 3, OPS_PICK(-0x1.555556p-26f, 0x1.5555555555555p-55)};
  OPS_FN(log_parts) parts = OPS_FN(log_split)(x);
  OPS_REAL f = parts.f, reciprocal = 1 / (2 + f), s = f * reciprocal, z = s * s;
  OPS_REAL s_error = OPS_MUL_ADD(-s, f, OPS_MUL_ADD(s, -2, f)) * reciprocal;
  OPS_FN(wide)
  cubic = OPS_FN(wide_times)(OPS_FN(wide_times)(OPS_FN(wide_times)(two_thirds, s), s), s);

  /* 2 atanh(s) has a slope of about 2 + 2 s^2 + 2 s^4. */
  OPS_REAL slope = OPS_MUL_ADD(OPS_MUL_ADD(z, z, z), 2, 2);
  OPS_REAL small = OPS_MUL_ADD(s_error, slope, OPS_MUL_ADD(parts.k, OPS_LN2_LO, cubic.lo));
  small = OPS_MUL_ADD(z * z * s, OPS_POLYNOMIAL(z, terms), small);
  OPS_FN(wide) sum = OPS_FN(wide_sum)(parts.k * OPS_LN2_HI, 2 * s, small);
  sum = OPS_FN(wide_sum)(sum.hi, cubic.hi, sum.lo);
  OPS_REAL hi = sum.hi + sum.lo;
  return (OPS_FN(wide)){hi, (sum.hi - hi) + sum.lo};
}

/* More careful than exp, so that a power which is representable, such as 3^2, comes out exact. */
OPS_FORCED OPS_REAL OPS_FN(wide_exp)(OPS_FN(wide) x) {
  OPS_REAL hi = OPS_FN(exp_clamp)(x.hi), lo = hi == x.hi ? x.lo : 0;
  OPS_REAL steps = OPS_FN(exp_steps)(hi, 2 * OPS_BIAS), k = steps - (OPS_ROUNDER + 2 * OPS_BIAS);
  OPS_REAL r_hi = OPS_MUL_ADD(k, -OPS_LN2_HI, hi), r_lo = OPS_MUL_ADD(k, -OPS_LN2_LO, lo);
  OPS_REAL r = r_hi + r_lo;
  OPS_FN(wide) y = OPS_FN(wide_sum)(1, r_hi, OPS_MUL_ADD(r * r, OPS_FN(exp_tail)(r), r_lo));
  return OPS_FN(exp_scale)(y.hi + y.lo, steps);
}

OPS_FORCED bool OPS_FN(power_is_easy)(OPS_REAL x, OPS_REAL y) {
  bool in_range = (OPS_FABS(x) < OPS_K(INFINITY)) & (OPS_FABS(y) < OPS_ROUNDER / 3);
  bool is_integer = (y + OPS_ROUNDER) - OPS_ROUNDER == y;
  return OPS_FUSED & in_range & ((x >= 0) | is_integer) & ((x != 0) | (y > 0));
}

OPS_FORCED OPS_REAL OPS_FN(power_fast)(OPS_REAL x, OPS_REAL y) {
  OPS_REAL magnitude = OPS_FN(wide_exp)(OPS_FN(wide_times)(OPS_FN(wide_log)(OPS_FABS(x)), y));
  OPS_REAL rounded = y + OPS_ROUNDER;
  OPS_REAL sign_source = rounded - OPS_ROUNDER == y ? x : 0;
  return OPS_FN(negate_if_odd)(OPS_FN(word_of)(rounded) & OPS_FN(sign_bit)(sign_source),
                               x == 0 ? 0 : magnitude);
}

OPS_FORCED OPS_REAL OPS_FN(power)(OPS_REAL x, OPS_REAL y) {
  return OPS_FN(power_is_easy)(x, y) ? OPS_FN(power_fast)(x, y) : OPS_LIBM(pow)(x, y);
}
