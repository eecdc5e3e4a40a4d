/* sin, cos and tan. Each writes |x| = n pi / 2 + r with |r| <= pi / 4, give or take a rounding. */

/* Beyond this, trig_rest holds too few digits of pi. */
OPS_FORCED bool OPS_FN(trig_is_easy)(OPS_REAL x) {
  return OPS_FABS(x) <= OPS_PICK(0x1p17f, 0x1p20);
}

/* OPS_ROUNDER + n: the low bits hold n. */
OPS_FORCED OPS_REAL OPS_FN(trig_steps)(OPS_REAL x) {
  return OPS_MUL_ADD(OPS_FABS(x), OPS_K(0.6366197723675814), OPS_ROUNDER);
}

OPS_FORCED OPS_REAL OPS_FN(trig_rest)(OPS_REAL x, OPS_REAL steps) {
  OPS_REAL n = steps - OPS_ROUNDER;
#if OPS_FUSED
  OPS_REAL r = OPS_MUL_ADD(n, -OPS_HALF_PI_LO, OPS_MUL_ADD(n, -OPS_HALF_PI_HI, OPS_FABS(x)));
  return OPS_MUL_ADD(n, OPS_PICK(0x1.ee59dap-50f, 0x1.f1976b7ed8fbcp-110), r);
#else
  /* pi / 2 in pieces of 33 bits, whose products with n are exact in double. */
  double turns = (double)n;
  double r = (double)OPS_FABS(x) - turns * 0x1.921fb544p0 - turns * 0x1.0b4611a6p-34;
  return (OPS_REAL)(r - turns * 0x1.3198a2ep-69 - turns * 0x1.b839a252049c1p-104);
#endif
}

OPS_FORCED OPS_REAL OPS_FN(sin_near_zero)(OPS_REAL r) {
  /* (sin r - r) / r^3, in r^2, for |r| <= 0.8. */
  static const OPS_REAL terms[] = {
#if OPS_BITS == 32
      -0.16666654f, 0.008332097f, -0.00019505834f
#else
      -0.16666666666666624,
      0.008333333333320304,
      -0.00019841269828040393,
      2.7557313058077447e-06,
      -2.505065629841415e-08,
      1.5890772698863416e-10
#endif
  };
  OPS_REAL z = r * r;
  return OPS_MUL_ADD(r * z, OPS_POLYNOMIAL(z, terms), r);
}

OPS_FORCED OPS_REAL OPS_FN(cos_near_zero)(OPS_REAL r) {
  /* (cos r - 1) / r^2, in r^2, for |r| <= 0.8. */
  static const OPS_REAL terms[] = {
#if OPS_BITS == 32
      -0.5f, 0.041666646f, -0.001388729f, 2.4428426e-05f
#else
      -0.5,
      0.04166666666666658,
      -0.0013888888888870827,
      2.480158728736453e-05,
      -2.755731372648038e-07,
      2.0875636602685586e-09,
      -1.1355091287802172e-11
#endif
  };
  OPS_REAL z = r * r;
  return OPS_MUL_ADD(z, OPS_POLYNOMIAL(z, terms), 1);
}

/* sin(|x| + phase pi / 2). */
OPS_FORCED OPS_REAL OPS_FN(sin_of_magnitude)(OPS_REAL x, OPS_WORD phase) {
  OPS_REAL steps = OPS_FN(trig_steps)(x), r = OPS_FN(trig_rest)(x, steps);
  OPS_WORD n = OPS_FN(word_of)(steps) + phase;
  OPS_REAL y = OPS_FN(choose_if_odd)(n, OPS_FN(cos_near_zero)(r), OPS_FN(sin_near_zero)(r));
  return OPS_FN(negate_if_odd)(n >> 1, y);
}

OPS_FORCED OPS_REAL OPS_FN(sin_fast)(OPS_REAL x) {
  return OPS_FN(negate_if_odd)(OPS_FN(sign_bit)(x), OPS_FN(sin_of_magnitude)(x, 0));
}

OPS_FORCED OPS_REAL OPS_FN(cos_fast)(OPS_REAL x) { return OPS_FN(sin_of_magnitude)(x, 1); }

OPS_FORCED OPS_REAL OPS_FN(tan_fast)(OPS_REAL x) {
  OPS_REAL steps = OPS_FN(trig_steps)(x), r = OPS_FN(trig_rest)(x, steps);
  OPS_REAL sine = OPS_FN(sin_near_zero)(r), cosine = OPS_FN(cos_near_zero)(r);
  OPS_WORD n = OPS_FN(word_of)(steps);
  OPS_REAL y = OPS_FN(choose_if_odd)(n, cosine, sine) / OPS_FN(choose_if_odd)(n, sine, cosine);
  return OPS_FN(negate_if_odd)(n ^ OPS_FN(sign_bit)(x), y);
}

OPS_FORCED bool OPS_FN(sin_is_easy)(OPS_REAL x) { return OPS_FN(trig_is_easy)(x); }
OPS_FORCED bool OPS_FN(cos_is_easy)(OPS_REAL x) { return OPS_FN(trig_is_easy)(x); }
OPS_FORCED bool OPS_FN(tan_is_easy)(OPS_REAL x) { return OPS_FN(trig_is_easy)(x); }

OPS_FORCED OPS_REAL OPS_FN(sin)(OPS_REAL x) {
  return OPS_FN(sin_is_easy)(x) ? OPS_FN(sin_fast)(x) : OPS_LIBM(sin)(x);
}

OPS_FORCED OPS_REAL OPS_FN(cos)(OPS_REAL x) {
  return OPS_FN(cos_is_easy)(x) ? OPS_FN(cos_fast)(x) : OPS_LIBM(cos)(x);
}

OPS_FORCED OPS_REAL OPS_FN(tan)(OPS_REAL x) {
  return OPS_FN(tan_is_easy)(x) ? OPS_FN(tan_fast)(x) : OPS_LIBM(tan)(x);
}
