/* Building blocks: bit patterns, clamps and polynomials. */

OPS_FORCED OPS_WORD OPS_FN(word_of)(OPS_REAL x) {
  OPS_WORD word;
  memcpy(&word, &x, sizeof word);
  return word;
}

OPS_FORCED OPS_REAL OPS_FN(real_of)(OPS_WORD word) {
  OPS_REAL x;
  memcpy(&x, &word, sizeof x);
  return x;
}

/* 2^(biased - OPS_BIAS), or 0 for 0. Ignores the high bits, where OPS_ROUNDER lies. */
OPS_FORCED OPS_REAL OPS_FN(from_exponent)(OPS_WORD biased) {
  return OPS_FN(real_of)(biased << OPS_FRACTION_BITS);
}

OPS_FORCED OPS_WORD OPS_FN(sign_bit)(OPS_REAL x) { return OPS_FN(word_of)(x) >> (OPS_BITS - 1); }

/* Like choose_if_odd, this avoids comparing 64-bit integers, which SSE2 cannot. */
OPS_FORCED OPS_REAL OPS_FN(negate_if_odd)(OPS_WORD n, OPS_REAL x) {
  return OPS_FN(real_of)(OPS_FN(word_of)(x) ^ (n << (OPS_BITS - 1)));
}

OPS_FORCED OPS_REAL OPS_FN(choose_if_odd)(OPS_WORD n, OPS_REAL odd, OPS_REAL even) {
  OPS_WORD mask = -(n & 1);
  return OPS_FN(real_of)((OPS_FN(word_of)(odd) & mask) | (OPS_FN(word_of)(even) & ~mask));
}

/* Both keep a NaN in x. */
OPS_FORCED OPS_REAL OPS_FN(at_least)(OPS_REAL x, OPS_REAL limit) { return limit > x ? limit : x; }
OPS_FORCED OPS_REAL OPS_FN(at_most)(OPS_REAL x, OPS_REAL limit) { return limit < x ? limit : x; }

/* terms[0] + terms[1] x + terms[2] x^2 + ... Taking them in pairs halves the chain of dependent
 * steps, which is what limits a loop's speed. */
OPS_FORCED OPS_REAL OPS_FN(horner)(OPS_REAL x, const OPS_REAL *terms, int count) {
  OPS_REAL sum = count % 2 ? terms[count - 1] : OPS_MUL_ADD(terms[count - 1], x, terms[count - 2]);
#pragma GCC unroll 16
  for (int i = (count - 1) / 2 * 2 - 2; i >= 0; i -= 2)
    sum = OPS_MUL_ADD(sum, x * x, OPS_MUL_ADD(terms[i + 1], x, terms[i]));
  return sum;
}
