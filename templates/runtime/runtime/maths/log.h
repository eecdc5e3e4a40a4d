/* Logarithms. Each writes x = 2^k (1 + f) with 1 + f between sqrt(1/2) and sqrt(2). */

/* k + OPS_BIAS, for positive normal x. */
OPS_FORCED OPS_WORD OPS_FN(log_biased_exponent)(OPS_REAL x) {
  OPS_WORD carry = OPS_FN(word_of)(1) - OPS_FN(word_of)(OPS_K(0.7071067811865476));
  return (OPS_FN(word_of)(x) + carry) >> OPS_FRACTION_BITS;
}

/* k, for positive normal x. Only AVX-512 can convert 64-bit integers, hence OPS_ROUNDER. */
OPS_FORCED OPS_REAL OPS_FN(log_normal_exponent)(OPS_REAL x) {
  OPS_WORD sum = OPS_FN(word_of)(OPS_ROUNDER) + OPS_FN(log_biased_exponent)(x);
  return OPS_FN(real_of)(sum) - (OPS_ROUNDER + OPS_BIAS);
}

/* f, for positive normal x. */
OPS_FORCED OPS_REAL OPS_FN(log_normal_fraction)(OPS_REAL x) {
  OPS_WORD k = OPS_FN(log_biased_exponent)(x) - OPS_BIAS;
  return OPS_FN(real_of)(OPS_FN(word_of)(x) - (k << OPS_FRACTION_BITS)) - 1;
}

typedef struct {
  OPS_REAL k, f;
} OPS_FN(log_parts);

/* For positive finite x, subnormals included. */
OPS_FORCED OPS_FN(log_parts) OPS_FN(log_split)(OPS_REAL x) {
  bool is_tiny = x < OPS_PICK(0x1p-126f, 0x1p-1022);
  OPS_REAL normal = is_tiny ? x * OPS_K(0x1p64) : x;
  OPS_REAL k = OPS_FN(log_normal_exponent)(normal) - (is_tiny ? OPS_K(64) : 0);
  return (OPS_FN(log_parts)){k, OPS_FN(log_normal_fraction)(normal)};
}

/* ln(1 + f) - f, from ln(1 + f) = 2 atanh(s) and 2 s = f - s f. */
OPS_FORCED OPS_REAL OPS_FN(log_tail)(OPS_REAL f) {
  /* (2 atanh(s) - 2 s) / s^3, in s^2, for |s| <= 3 - sqrt(8). */
  static const OPS_REAL terms[] = {
#if OPS_BITS == 32
      0.66666776f, 0.39977568f, 0.2987146f
#else
      0.6666666666666735,  0.3999999999940931,  0.28571428743703187, 0.22222198426726888,
      0.18183572492390848, 0.15313828366873336, 0.1479829640923765
#endif
  };
  OPS_REAL s = f / (2 + f), z = s * s;
  return s * OPS_MUL_ADD(z, OPS_POLYNOMIAL(z, terms), -f);
}

OPS_FORCED OPS_REAL OPS_FN(log_join)(OPS_REAL k, OPS_REAL f) {
  return OPS_MUL_ADD(k, OPS_LN2_HI, f + OPS_MUL_ADD(k, OPS_LN2_LO, OPS_FN(log_tail)(f)));
}

/* Overrides y, a logarithm of x, where x is not positive and finite. */
OPS_FORCED OPS_REAL OPS_FN(log_edges)(OPS_REAL x, OPS_REAL y) {
  OPS_REAL edge = x == 0 ? OPS_K(-INFINITY) : OPS_K(NAN);
  y = x < OPS_K(INFINITY) ? y : x;
  return x > 0 ? y : edge;
}

OPS_FORCED OPS_REAL OPS_FN(log)(OPS_REAL x) {
  OPS_FN(log_parts) parts = OPS_FN(log_split)(x);
  return OPS_FN(log_edges)(x, OPS_FN(log_join)(parts.k, parts.f));
}

/* The logarithm to any base, given those of 2 and of e. */
OPS_FORCED OPS_REAL OPS_FN(log_to_base)(OPS_REAL x, OPS_REAL of_2_hi, OPS_REAL of_2_lo,
                                        OPS_REAL of_e_hi, OPS_REAL of_e_lo) {
  OPS_FN(log_parts) parts = OPS_FN(log_split)(x);
  OPS_REAL small = OPS_MUL_ADD(parts.f, of_e_lo, parts.k * of_2_lo);
  small = OPS_MUL_ADD(OPS_FN(log_tail)(parts.f), of_e_hi, small);
  return OPS_FN(log_edges)(x, OPS_MUL_ADD(parts.k, of_2_hi, OPS_MUL_ADD(parts.f, of_e_hi, small)));
}

OPS_FORCED OPS_REAL OPS_FN(log2)(OPS_REAL x) {
  return OPS_FN(log_to_base)(x, 1, 0, OPS_LOG2E_HI, OPS_LOG2E_LO);
}

OPS_FORCED OPS_REAL OPS_FN(log10)(OPS_REAL x) {
  return OPS_FN(log_to_base)(x, OPS_PICK(0x1.3442p-2f, 0x1.34413509f78p-2),
                             OPS_PICK(-0x1.95ec1p-19f, 0x1.fef311f12b358p-46),
                             OPS_K(0x1.bcb7b1526e50ep-2),
                             OPS_PICK(-0x1.5b235ep-27f, 0x1.95355baaafad3p-57));
}

/* ln((1 + x) 2^shift). */
OPS_FORCED OPS_REAL OPS_FN(log1p_shifted)(OPS_REAL x, OPS_REAL shift) {
  OPS_REAL sum = 1 + x;
  /* What the sum rounded away goes back into f, except where 2^-k might not be normal. */
  OPS_REAL lost = x - (sum - 1);
  OPS_REAL shrink = OPS_FN(from_exponent)(2 * OPS_BIAS - OPS_FN(log_biased_exponent)(sum));
  shrink = sum < OPS_K(0x1p60) ? shrink : 0;
  OPS_REAL f = OPS_MUL_ADD(lost, shrink, OPS_FN(log_normal_fraction)(sum));
  return OPS_FN(log_edges)(sum, OPS_FN(log_join)(OPS_FN(log_normal_exponent)(sum) + shift, f));
}

OPS_FORCED OPS_REAL OPS_FN(log1p)(OPS_REAL x) {
  return OPS_COPYSIGN(OPS_FN(log1p_shifted)(x, 0), x);
}
