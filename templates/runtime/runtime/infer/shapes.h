/* Matches shapes against patterns, and against each other. */
#ifndef OPS_INFER_SHAPES_H
#define OPS_INFER_SHAPES_H

#include "infer/tensors.h"
#include "infer/tuples.h"

#ifdef __cplusplus
extern "C" {
#endif

opsi_value opsi_any_ranked(ops_frame *f, opsi_value shape, opsi_value rank, bool exact,
                           const char *name, const char *pattern);

/* The shape of a tensor that must have this rank, or at least this rank. */
static inline opsi_value opsi_ranked(ops_frame *f, opsi_value tensor, opsi_value rank, bool exact,
                                     const char *name, const char *pattern) {
  opsi_value shape = opsi_shape(f, tensor);
  int64_t ndim = opsi_count(shape);
  if (ndim >= 0 && opsi_is_int(rank) && (exact ? ndim == rank.integer : ndim >= rank.integer))
    return shape;
  return opsi_any_ranked(f, shape, rank, exact, name, pattern);
}

/* The dimension where a pattern's first pack ends. Single dimensions stand `before` that pack, and
 * `after` it. */
opsi_value opsi_axis_at(ops_frame *f, opsi_value shape, opsi_value axis, int before, int after,
                        const char *name);

/* All that two descriptions of one dimension, or of one shape, say. Of two symbols the first
 * stays. When they conflict `opsi_unify` fails, and `opsi_refine` gives the first. */
opsi_value opsi_unify(ops_frame *f, opsi_value expected, opsi_value actual, const char *name,
                      const char *what);
opsi_value opsi_refine(ops_frame *f, opsi_value actual, opsi_value expected);

/* True only of a shape that has nothing left to learn. */
static inline opsi_value opsi_settled(ops_frame *f, opsi_value shape) {
  (void)f;
  return opsi_int(opsi_is_ints(shape));
}

/* Of a tuple of shapes. */
opsi_value opsi_broadcast(ops_frame *f, opsi_value shapes);

/* A dimension that only the kernel finds: its bound for the kernel, and otherwise unknown. */
opsi_value opsi_at_most(ops_frame *f, opsi_value bound);

/* Fails for a negative dimension or too high a rank. `name` says whose shape it is. */
void opsi_require_shape(ops_frame *f, opsi_value shape, const char *name);

#ifdef __cplusplus
}
#endif

#endif
