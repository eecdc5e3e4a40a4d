/* Comparisons, whose answer is true, false or unknown. */
#include "infer/compare.h"

#include <math.h>
#include <string.h>

/* The ways in which two values may stand to each other. */
enum { LESS = 1, SAME = 2, MORE = 4, UNORDERED = 8, ANY_ORDER = 15 };

static unsigned mirrored(unsigned orders) {
  return (orders & (SAME | UNORDERED)) | (orders & LESS ? MORE : 0) | (orders & MORE ? LESS : 0);
}

static unsigned int_order(int64_t a, int64_t b) { return a < b ? LESS : a > b ? MORE : SAME; }

static unsigned float_order(double a, opsi_value b) {
  double real = opsi_real(b);
  if (a != real)
    return a < real ? LESS : a > real ? MORE : UNORDERED;
  /* A large int may have been rounded to the float. */
  return !opsi_is_int(b) ? SAME : a >= 0x1p63 ? MORE : int_order((int64_t)a, b.integer);
}

/* A symbol is a dimension, so it is not negative. */
static unsigned symbol_orders(opsi_value symbol, opsi_value b) {
  if (opsi_is_number(b) && opsi_real(b) <= 0)
    return opsi_real(b) < 0 ? MORE : MORE | SAME;
  return opsi_identical(symbol, b) ? SAME : ANY_ORDER;
}

static unsigned mixed_orders(opsi_value a, opsi_value b) {
  if (opsi_is_symbol(a) || opsi_is_symbol(b))
    return opsi_is_symbol(a) ? symbol_orders(a, b) : mirrored(symbol_orders(b, a));
  if (opsi_tag_of(a) == OPSI_WORD && opsi_tag_of(b) == OPSI_WORD)
    return strcmp(a.word, b.word) == 0 ? SAME : UNORDERED;
  if (!opsi_is_number(a) || !opsi_is_number(b))
    return ANY_ORDER;
  return opsi_is_float(a) ? float_order(a.real, b) : mirrored(float_order(b.real, a));
}

static inline opsi_value compare(opsi_value a, opsi_value b, unsigned wanted) {
  if (opsi_is_int(a) && opsi_is_int(b))
    return opsi_int((int_order(a.integer, b.integer) & wanted) != 0);
  unsigned possible = mixed_orders(a, b);
  return possible & wanted && possible & ~wanted ? opsi_unknown()
                                                 : opsi_int((possible & wanted) != 0);
}

#define COMPARISON(name, wanted)                                                                   \
  opsi_value opsi_##name(ops_frame *f, opsi_value a, opsi_value b) {                               \
    (void)f;                                                                                       \
    return compare(a, b, wanted);                                                                  \
  }

COMPARISON(lt, LESS)
COMPARISON(le, LESS | SAME)
COMPARISON(gt, MORE)
COMPARISON(ge, MORE | SAME)

opsi_value opsi_equal(ops_frame *f, opsi_value a, opsi_value b) {
  if (!opsi_is_tuple(a) || !opsi_is_tuple(b))
    return compare(a, b, SAME);
  if (opsi_count(a) != opsi_count(b))
    return opsi_int(false);
  opsi_value result = opsi_int(true);
  for (int64_t i = 0; i < opsi_count(a); i++) {
    opsi_value same = opsi_equal(f, opsi_item(a, i), opsi_item(b, i));
    if (opsi_false(same))
      return same;
    if (opsi_is_unknown(same))
      result = same;
  }
  return result;
}

opsi_value opsi_contains(ops_frame *f, opsi_value tuple, opsi_value item) {
  opsi_value result = opsi_is_tuple(tuple) ? opsi_int(false) : opsi_unknown();
  for (int64_t i = 0; i < opsi_count(tuple); i++) {
    opsi_value same = opsi_equal(f, opsi_item(tuple, i), item);
    if (opsi_true(same))
      return same;
    if (opsi_is_unknown(same))
      result = same;
  }
  return result;
}

static bool is_nan(opsi_value a) { return opsi_is_float(a) && isnan(a.real); }

static opsi_value extreme(opsi_value a, opsi_value b, unsigned better) {
  if (is_nan(a) || opsi_true(compare(a, b, better | SAME)))
    return a;
  return is_nan(b) || opsi_true(compare(b, a, better | SAME)) ? b : opsi_unknown();
}

opsi_value opsi_lesser(ops_frame *f, opsi_value a, opsi_value b) {
  (void)f;
  return extreme(a, b, LESS);
}

opsi_value opsi_greater(ops_frame *f, opsi_value a, opsi_value b) {
  (void)f;
  return extreme(a, b, MORE);
}
