/* sqrt(x^2 + y^2), scaled so that the larger square neither overflows nor underflows. */

OPS_FORCED OPS_REAL OPS_FN(hypot)(OPS_REAL x, OPS_REAL y) {
  const OPS_REAL limit = OPS_PICK(0x1p40f, 0x1p400), step = OPS_PICK(0x1p90f, 0x1p700);
  OPS_REAL a = OPS_FABS(x), b = OPS_FABS(y), size = a + b;
  OPS_REAL scale = size > limit ? 1 / step : 1;
  scale = size < 1 / limit ? step : scale;
  OPS_REAL inverse_scale = OPS_FN(real_of)(2 * OPS_FN(word_of)(1) - OPS_FN(word_of)(scale));
  OPS_REAL u = a * scale, v = b * scale;
  OPS_REAL length = OPS_LIBM(sqrt)(OPS_MUL_ADD(u, u, v * v)) * inverse_scale;
  /* Infinity wins even over NaN. */
  length = a == OPS_K(INFINITY) ? a : length;
  return b == OPS_K(INFINITY) ? b : length;
}
