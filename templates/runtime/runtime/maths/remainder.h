/* Exact fmod. If the integer q is within 1 of a / b, then a - q b is representable, so computing it
 * with a single rounding loses nothing. */

OPS_FORCED bool OPS_FN(fmod_is_easy)(OPS_REAL x, OPS_REAL y) {
  bool can_round_once = OPS_FUSED || OPS_BITS == 32;
  OPS_REAL b = OPS_FABS(y);
  return can_round_once & (OPS_FABS(x) / b < OPS_PICK(0x1p23f, 0x1p52)) & (b < OPS_K(INFINITY));
}

OPS_FORCED OPS_REAL OPS_FN(fmod_fast)(OPS_REAL x, OPS_REAL y) {
  const OPS_REAL no_fraction = OPS_PICK(0x1p23f, 0x1p52);
  OPS_REAL a = OPS_FABS(x), b = OPS_FABS(y);
  OPS_REAL q = (a / b + no_fraction) - no_fraction;
#if OPS_FUSED
  OPS_REAL r = OPS_MUL_ADD(-q, b, a);
#else
  OPS_REAL r = (OPS_REAL)((double)a - (double)q * (double)b);
#endif
  return OPS_COPYSIGN(r < 0 ? r + b : r, x);
}

OPS_FORCED OPS_REAL OPS_FN(fmod)(OPS_REAL x, OPS_REAL y) {
  return OPS_FN(fmod_is_easy)(x, y) ? OPS_FN(fmod_fast)(x, y) : OPS_LIBM(fmod)(x, y);
}
