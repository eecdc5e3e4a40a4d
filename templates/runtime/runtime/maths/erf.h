/* The error function. One formula, 1 - e^ln(erfc a), serves the whole range. */

OPS_FORCED OPS_REAL OPS_FN(erf)(OPS_REAL x) {
  /* -ln(erfc a) / a - 1, weighted by its effect on erf, from 0 to where erf rounds to 1. */
  static const OPS_REAL terms[] = {
#if OPS_BITS == 32
      0.12837918f,   0.6366186f,      0.10278757f,    -0.01919789f,  -6.351593e-05f,
      0.0015580094f, -0.00056753267f, 9.8037744e-05f, -6.953333e-06f
#else
      0.12837916709551253,
      0.6366197723675979,
      0.10277260330088912,
      -0.01912844698284099,
      -0.0002091949830834769,
      0.0016962086558279673,
      -0.0005901374085632682,
      2.5922113593333104e-05,
      6.437501758751014e-05,
      -2.9487604625969308e-05,
      3.0388587514815596e-06,
      3.284243910002074e-06,
      -2.1748649398758635e-06,
      6.699128138266633e-07,
      -6.862941748827487e-08,
      -3.978748418850512e-08,
      2.5217533425193504e-08,
      -8.116649910167373e-09,
      1.7768249713557977e-09,
      -2.7891822440719756e-10,
      3.119512983984481e-11,
      -2.37354063663865e-12,
      1.1043961849065454e-13,
      -2.3748390959448912e-15
#endif
  };
  OPS_REAL a = OPS_FABS(x);
  OPS_REAL log_erfc = -OPS_MUL_ADD(a, OPS_POLYNOMIAL(a, terms), a);
  /* Where a rounded ln 2 would show, erfc is too small to matter. */
  OPS_REAL steps = OPS_FN(exp_steps)(log_erfc, OPS_BIAS), k = steps - (OPS_ROUNDER + OPS_BIAS);
  OPS_REAL r = OPS_MUL_ADD(k, -(OPS_LN2_HI + OPS_LN2_LO), log_erfc);
  OPS_REAL minus_erf = OPS_FN(expm1_from)(steps, r, 1);
  return OPS_COPYSIGN(a > OPS_PICK(4, 6) ? 1 : minus_erf, x);
}
