/* Hyperbolic functions and their inverses. */

/* e^|x| / 2, which stays finite a little longer than e^|x|. */
OPS_FORCED OPS_REAL OPS_FN(half_exp_of_magnitude)(OPS_REAL x) {
  return OPS_FN(exp_shifted)(OPS_FN(at_most)(OPS_FABS(x), OPS_PICK(90, 711)), -1);
}

OPS_FORCED OPS_REAL OPS_FN(cosh)(OPS_REAL x) {
  OPS_REAL half = OPS_FN(half_exp_of_magnitude)(x);
  return half + OPS_K(0.25) / half;
}

OPS_FORCED OPS_REAL OPS_FN(sinh)(OPS_REAL x) {
  /* (sinh x - x) / x^3, in x^2, for |x| <= 1, where the exponentials would cancel. */
  static const OPS_REAL terms[] = {
#if OPS_BITS == 32
      0.16666667f, 0.008333311f, 0.00019842635f, 2.7839255e-06f
#else
      0.16666666666666669,   0.008333333333332915,  0.00019841269841589188, 2.7557319108530525e-06,
      2.505213066315472e-08, 1.605668851744229e-10, 7.77563407367782e-13
#endif
  };
  OPS_REAL z = x * x, half = OPS_FN(half_exp_of_magnitude)(x);
  OPS_REAL near_zero = OPS_MUL_ADD(x * z, OPS_POLYNOMIAL(z, terms), x);
  return z < 1 ? near_zero : OPS_COPYSIGN(half - OPS_K(0.25) / half, x);
}

OPS_FORCED OPS_REAL OPS_FN(tanh)(OPS_REAL x) {
  OPS_REAL e = OPS_FN(expm1_shifted)(2 * OPS_FN(at_most)(OPS_FABS(x), 20), 0);
  return OPS_COPYSIGN(e / (e + 2), x);
}

/* ln(1 + t + excess). For huge t the excess may have overflowed, and equals t anyway. */
OPS_FORCED OPS_REAL OPS_FN(log1p_of_sum)(OPS_REAL t, OPS_REAL excess) {
  bool is_huge = t > OPS_K(0x1p60);
  return OPS_FN(log1p_shifted)(is_huge ? t : t + excess, is_huge ? OPS_K(1) : 0);
}

OPS_FORCED OPS_REAL OPS_FN(arcsinh)(OPS_REAL x) {
  OPS_REAL excess = x * x / (1 + OPS_LIBM(sqrt)(OPS_MUL_ADD(x, x, 1)));
  return OPS_COPYSIGN(OPS_FN(log1p_of_sum)(OPS_FABS(x), excess), x);
}

OPS_FORCED OPS_REAL OPS_FN(arccosh)(OPS_REAL x) {
  OPS_REAL t = x - 1;
  OPS_REAL y = OPS_FN(log1p_of_sum)(t, OPS_LIBM(sqrt)(OPS_MUL_ADD(t, t, t + t)));
  return t < 0 ? OPS_K(NAN) : y;
}

OPS_FORCED OPS_REAL OPS_FN(arctanh)(OPS_REAL x) {
  OPS_REAL a = OPS_FABS(x);
  return OPS_COPYSIGN(OPS_K(0.5) * OPS_FN(log1p_shifted)((a + a) / (1 - a), 0), x);
}
