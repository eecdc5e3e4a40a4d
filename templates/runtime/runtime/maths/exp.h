/* Exponentials. Each writes x = k ln 2 + r with |r| <= ln(2) / 2, so that e^x = 2^k e^r. */

#define OPS_EXP_REACH OPS_PICK(176, 1418)

/* OPS_ROUNDER + k + offset: the low bits hold k + offset. */
OPS_FORCED OPS_REAL OPS_FN(exp_steps)(OPS_REAL x, int offset) {
  return OPS_MUL_ADD(x, OPS_LOG2E_HI, OPS_ROUNDER + (OPS_REAL)offset);
}

OPS_FORCED OPS_REAL OPS_FN(exp_rest)(OPS_REAL x, OPS_REAL steps, int offset) {
  OPS_REAL k = steps - (OPS_ROUNDER + (OPS_REAL)offset);
  return OPS_MUL_ADD(k, -OPS_LN2_LO, OPS_MUL_ADD(k, -OPS_LN2_HI, x));
}

/* (e^r - 1 - r) / r^2 for |r| <= ln(2) / 2. */
OPS_FORCED OPS_REAL OPS_FN(exp_tail)(OPS_REAL r) {
  static const OPS_REAL terms[] = {
#if OPS_BITS == 32
      0.49999997f, 0.16666546f, 0.041667473f, 0.008366308f, 0.0013866678f
#else
      0.5000000000000004,    0.16666666666666657,    0.041666666666585195,   0.008333333333357609,
      0.0013888888929218628, 0.00019841269771498922, 2.4801507664201535e-05, 2.755737113115776e-06,
      2.762522508371862e-07, 2.5062869187064188e-08
#endif
  };
  return OPS_POLYNOMIAL(r, terms);
}

OPS_FORCED OPS_REAL OPS_FN(exp_near_zero)(OPS_REAL r) {
  return OPS_MUL_ADD(OPS_MUL_ADD(OPS_FN(exp_tail)(r), r, 1), r, 1);
}

/* Keeps |k| <= 2 OPS_BIAS. At the lower end both factors of exp_scale are 0, so that -inf does not
 * underflow, which some CPUs do slowly. */
OPS_FORCED OPS_REAL OPS_FN(exp_clamp)(OPS_REAL x) {
  return OPS_FN(at_most)(OPS_FN(at_least)(x, -OPS_EXP_REACH), OPS_EXP_REACH);
}

/* x 2^k, given steps with an offset of 2 OPS_BIAS. Two factors reach subnormals and infinity. */
OPS_FORCED OPS_REAL OPS_FN(exp_scale)(OPS_REAL x, OPS_REAL steps) {
  OPS_WORD whole = OPS_FN(word_of)(steps), half = whole >> 1;
  return x * OPS_FN(from_exponent)(half) * OPS_FN(from_exponent)(whole - half);
}

/* e^x 2^shift, for x that exp_clamp leaves alone. */
OPS_FORCED OPS_REAL OPS_FN(exp_shifted)(OPS_REAL x, int shift) {
  OPS_REAL steps = OPS_FN(exp_steps)(x, 2 * OPS_BIAS + shift);
  OPS_REAL r = OPS_FN(exp_rest)(x, steps, 2 * OPS_BIAS + shift);
  return OPS_FN(exp_scale)(OPS_FN(exp_near_zero)(r), steps);
}

/* Replacing the result is quicker than clamping the argument at both ends. */
OPS_FORCED OPS_REAL OPS_FN(exp)(OPS_REAL x) {
  OPS_REAL power = OPS_FN(exp_shifted)(OPS_FN(at_least)(x, -OPS_EXP_REACH), 0);
  return x > OPS_EXP_REACH ? (OPS_REAL)INFINITY : power;
}

/* A cheaper exp, with the same bits, for x <= 0 or NaN: one of the two factors is constant. */
OPS_FORCED OPS_REAL OPS_FN(exp_nonpositive)(OPS_REAL x) {
  x = OPS_FN(at_least)(x, OPS_PICK(-132.5f, -753.5)); /* Where the other factor is 0. */
  OPS_REAL steps = OPS_FN(exp_steps)(x, OPS_BIAS + 64);
  OPS_REAL r = OPS_FN(exp_rest)(x, steps, OPS_BIAS + 64);
  return OPS_FN(exp_near_zero)(r) * OPS_FN(from_exponent)(OPS_FN(word_of)(steps)) * OPS_K(0x1p-64);
}

/* 2^k e^r - one, given steps with an offset of OPS_BIAS. */
OPS_FORCED OPS_REAL OPS_FN(expm1_from)(OPS_REAL steps, OPS_REAL r, OPS_REAL one) {
  OPS_REAL scale = OPS_FN(from_exponent)(OPS_FN(word_of)(steps));
  return OPS_MUL_ADD(OPS_MUL_ADD(r * r, OPS_FN(exp_tail)(r), r), scale, scale - one);
}

/* (e^x - 1) / 2^shift, where 2^(k - shift) is normal. */
OPS_FORCED OPS_REAL OPS_FN(expm1_shifted)(OPS_REAL x, int shift) {
  OPS_REAL steps = OPS_FN(exp_steps)(x, OPS_BIAS - shift);
  OPS_REAL r = OPS_FN(exp_rest)(x, steps, OPS_BIAS - shift);
  return OPS_FN(expm1_from)(steps, r, OPS_FN(from_exponent)((OPS_WORD)(OPS_BIAS - shift)));
}

OPS_FORCED OPS_REAL OPS_FN(expm1)(OPS_REAL x) {
  OPS_REAL clamped = OPS_FN(at_most)(OPS_FN(at_least)(x, -40), OPS_PICK(89, 710));
  /* Halving keeps 2^k finite, but would cost a subnormal its last bit. */
  OPS_REAL half = OPS_FN(expm1_shifted)(clamped, 1);
  return OPS_FABS(x) < OPS_K(0x1p-60) ? x : half + half;
}

OPS_FORCED OPS_REAL OPS_FN(sigmoid)(OPS_REAL x) {
  OPS_REAL e = OPS_FN(exp_nonpositive)(-OPS_FABS(x));
  return (x < 0 ? e : 1) / (1 + e);
}

#undef OPS_EXP_REACH
