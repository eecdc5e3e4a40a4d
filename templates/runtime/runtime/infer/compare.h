/* Comparisons, whose answer is true, false or unknown. */
#ifndef OPS_INFER_COMPARE_H
#define OPS_INFER_COMPARE_H

#include "infer/numbers.h"

#ifdef __cplusplus
extern "C" {
#endif

opsi_binary opsi_lt, opsi_le, opsi_gt, opsi_ge;

/* Of numbers, or of tuples of them. */
opsi_binary opsi_equal;

/* Of words, or of tuples of them. C tells a word from a symbol by its tag, and Python cannot. */
static inline opsi_value opsi_same_word(ops_frame *f, opsi_value a, opsi_value b) {
  return opsi_equal(f, a, b);
}

opsi_value opsi_contains(ops_frame *f, opsi_value tuple, opsi_value item);

/* A NaN wins. */
opsi_binary opsi_lesser, opsi_greater;

static inline opsi_value opsi_negate(ops_frame *f, opsi_value a) {
  (void)f;
  return opsi_is_number(a) ? opsi_int(!opsi_true(a)) : opsi_unknown();
}

#ifdef __cplusplus
}
#endif

#endif
