/* Conditionals, folds, lets and checks. */
#ifndef OPS_INFER_CONTROL_H
#define OPS_INFER_CONTROL_H

#include "infer/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A conditional whose condition may be unknown. For each of `then` and `otherwise` that is set,
 * evaluate that branch and hand it to `opsi_branch`. The result is then in `value`. */
typedef struct opsi_choice {
  bool then, otherwise;
  bool open;   /* Both branches run, and one that fails cannot be the one that holds. */
  bool second; /* The first has run. */
  bool failed; /* And it failed. */
  opsi_value value;
} opsi_choice;

static inline opsi_choice opsi_choose(const ops_frame *f, opsi_value condition) {
  bool running = f->status == OPS_OK;
  bool then = running && !opsi_false(condition), otherwise = running && !opsi_true(condition);
  opsi_choice choice = {then, otherwise, then && otherwise, false, false, opsi_unknown()};
  return choice;
}

void opsi_open_branch(ops_frame *f, opsi_choice *choice, opsi_value value);

static inline void opsi_branch(ops_frame *f, opsi_choice *choice, opsi_value value) {
  if (choice->open)
    opsi_open_branch(f, choice, value);
  else
    choice->value = value;
}

/* What is so whichever of the two holds. */
opsi_value opsi_either(ops_frame *f, opsi_value a, opsi_value b);

/* A conditional whose branches need no evaluating. */
static inline opsi_value opsi_select(ops_frame *f, opsi_value condition, opsi_value then,
                                     opsi_value otherwise) {
  if (!opsi_is_number(condition))
    return opsi_either(f, then, otherwise);
  return opsi_true(condition) ? then : otherwise;
}

typedef enum opsi_fold_kind {
  OPSI_TUPLE,
  OPSI_CHAIN, /* Each turn gives a tuple, whose items are taken. */
  OPSI_BROADCAST,
  OPSI_SUM,
  OPSI_PROD,
  OPSI_MIN, /* These two give the empty tuple for no items, and skip a turn that gives it. */
  OPSI_MAX,
  OPSI_ALL,
  OPSI_ANY,
} opsi_fold_kind;

/* A loop that combines what its turns give. While `opsi_next` holds, evaluate the body for `index`
 * and hand it to `opsi_take`; the result is then in `value`. Each turn's room is used again. */
typedef struct opsi_fold {
  opsi_fold_kind kind;
  int64_t index, count;
  opsi_value value;
  char *mark;
  opsi_value *items;
  int64_t length, capacity;
} opsi_fold;

/* `count` is the number of turns, or -1 if that is unknown. */
void opsi_begin(ops_frame *f, opsi_fold *fold, opsi_fold_kind kind, int64_t count);
void opsi_take(ops_frame *f, opsi_fold *fold, opsi_value item);

static inline bool opsi_next(const ops_frame *f, const opsi_fold *fold) {
  return fold->index < fold->count && f->status == OPS_OK;
}

/* Tuples side by side end with the shortest. */
static inline int64_t opsi_shorter(int64_t a, int64_t b) { return a < b ? a : b; }

/* The result of a `min` or a `max`, which must have had an item, or else has a default. */
opsi_value opsi_found(ops_frame *f, opsi_value extreme);

static inline opsi_value opsi_found_or(ops_frame *f, opsi_value extreme, opsi_value fallback) {
  (void)f;
  return opsi_is_tuple(extreme) ? fallback : extreme;
}

typedef struct opsi_let {
  bool ready;
  opsi_value value;
} opsi_let;

/* A let that failed is not remembered, so that it fails again for its next user. */
static inline opsi_value opsi_remember(ops_frame *f, opsi_let *let, opsi_value value) {
  let->ready = f->status == OPS_OK;
  let->value = value;
  opsi_keep(f);
  return value;
}

void opsi_refuse(ops_frame *f, const char *message);

static inline void opsi_require(ops_frame *f, opsi_value condition, const char *message) {
  if (opsi_false(condition))
    opsi_refuse(f, message);
}

#ifdef __cplusplus
}
#endif

#endif
