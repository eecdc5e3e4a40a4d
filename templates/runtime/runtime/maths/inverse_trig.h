/* Inverse trigonometric functions. */

/* turns pi / 2 - angle, for 1 or 2 quarter turns. */
OPS_FORCED OPS_REAL OPS_FN(quarter_turns_minus)(OPS_REAL turns, OPS_REAL angle) {
  return turns * OPS_HALF_PI_HI - (angle - turns * OPS_HALF_PI_LO);
}

OPS_FORCED OPS_REAL OPS_FN(arctan_near_zero)(OPS_REAL t) {
  /* (arctan t - t) / t^3, in t^2, for |t| <= 1. */
  static const OPS_REAL terms[] = {
#if OPS_BITS == 32
      -0.33333153f, 0.19993767f,  -0.14211002f, 0.106657706f, -0.07551668f,
      0.043204885f, -0.01636332f, 0.0029194623f
#else
      -0.3333333333333186,   0.19999999999755175,    -0.14285714271340963,  0.11111110678883901,
      -0.09090901237255081,  0.07692212947962396,    -0.0666586047943073,   0.0587730834364746,
      -0.05239235126046873,  0.04673955640092796,    -0.04092651429936826,  0.034068034636212725,
      -0.025827089159535594, 0.01697832784740682,    -0.009184777801872773, 0.003856093572648248,
      -0.001164115844030813, 0.00022303242023004338, -2.025960360431622e-05
#endif
  };
  OPS_REAL z = t * t;
  return OPS_MUL_ADD(t * z, OPS_POLYNOMIAL(z, terms), t);
}

OPS_FORCED OPS_REAL OPS_FN(arctan)(OPS_REAL x) {
  OPS_REAL a = OPS_FABS(x);
  OPS_REAL angle = OPS_FN(arctan_near_zero)(a > 1 ? 1 / a : a);
  return OPS_COPYSIGN(a > 1 ? OPS_FN(quarter_turns_minus)(1, angle) : angle, x);
}

OPS_FORCED OPS_REAL OPS_FN(arctan2)(OPS_REAL y, OPS_REAL x) {
  OPS_REAL rise = OPS_FABS(y), run = OPS_FABS(x);
  bool is_steep = rise > run;
  OPS_REAL slope = (is_steep ? run : rise) / (is_steep ? rise : run);
  slope = rise == run ? 1 : slope;     /* inf / inf */
  slope = rise + run == 0 ? 0 : slope; /* 0 / 0 */
  OPS_REAL angle = OPS_FN(arctan_near_zero)(slope);
  OPS_REAL steep = OPS_FN(quarter_turns_minus)(1, OPS_COPYSIGN(angle, x));
  OPS_REAL flat =
      OPS_FN(choose_if_odd)(OPS_FN(sign_bit)(x), OPS_FN(quarter_turns_minus)(2, angle), angle);
  return OPS_COPYSIGN(is_steep ? steep : flat, y);
}

/* arcsin a up to a = 1/2, and arccos(a) / 2 = arcsin sqrt((1 - a) / 2) above. */
OPS_FORCED OPS_REAL OPS_FN(arcsin_folded)(OPS_REAL a) {
  /* (arcsin s - s) / s^3, in s^2, for |s| <= 1/2. */
  static const OPS_REAL terms[] = {
#if OPS_BITS == 32
      0.16666754f, 0.07495252f, 0.045476038f, 0.024152132f, 0.042211697f
#else
      0.1666666666666538,
      0.07500000000343608,
      0.04464285682298704,
      0.030381959352633693,
      0.02237175299184687,
      0.01735977936820182,
      0.01388451466316793,
      0.012173843018188454,
      0.0065083608426483724,
      0.019580867797495863,
      -0.0163052064242004,
      0.031966732252503
#endif
  };
  bool is_folded = a > OPS_K(0.5);
  OPS_REAL z = is_folded ? OPS_MUL_ADD(a, OPS_K(-0.5), OPS_K(0.5)) : a * a;
  OPS_REAL s = is_folded ? OPS_LIBM(sqrt)(z) : a;
  return OPS_MUL_ADD(s * z, OPS_POLYNOMIAL(z, terms), s);
}

OPS_FORCED OPS_REAL OPS_FN(arcsin)(OPS_REAL x) {
  OPS_REAL a = OPS_FABS(x), angle = OPS_FN(arcsin_folded)(a);
  return OPS_COPYSIGN(a > OPS_K(0.5) ? OPS_FN(quarter_turns_minus)(1, 2 * angle) : angle, x);
}

OPS_FORCED OPS_REAL OPS_FN(arccos)(OPS_REAL x) {
  OPS_REAL a = OPS_FABS(x), angle = OPS_FN(arcsin_folded)(a);
  OPS_REAL outer = x < 0 ? OPS_FN(quarter_turns_minus)(2, 2 * angle) : 2 * angle;
  return a > OPS_K(0.5) ? outer : OPS_FN(quarter_turns_minus)(1, OPS_COPYSIGN(angle, x));
}
