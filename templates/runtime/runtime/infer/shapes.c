/* Matches shapes against patterns, and against each other. */
#include "infer/shapes.h"

#include "infer/message.h"

opsi_value opsi_any_ranked(ops_frame *f, opsi_value shape, opsi_value rank, bool exact,
                           const char *name, const char *pattern) {
  if (!opsi_is_int(rank))
    return shape;
  if (opsi_is_tuple(shape) || rank.integer > OPS_MAX_RANK)
    return OPSI_FAIL(f, OPS_VALUE_ERROR, "{}: expected shape {}, of rank {}{}, found {}",
                     opsi_word(name), opsi_word(pattern), rank, opsi_word(exact ? "" : " or more"),
                     shape);
  return exact ? opsi_pointer(OPSI_BLANKS, rank.integer, NULL) : shape;
}

opsi_value opsi_axis_at(ops_frame *f, opsi_value shape, opsi_value axis, int before, int after,
                        const char *name) {
  if (!opsi_is_int(axis))
    return opsi_unknown();
  /* What is out of range at the greatest rank is so at any. */
  int64_t ndim = opsi_is_tuple(shape) ? opsi_count(shape) : OPS_MAX_RANK;
  int64_t at = axis.integer < 0 ? axis.integer + ndim : axis.integer;
  if (at < before || at > ndim - after)
    return OPSI_FAIL(f, OPS_VALUE_ERROR, "{}: axis {} is out of range for shape {}",
                     opsi_word(name), axis, shape);
  return opsi_is_tuple(shape) || axis.integer >= 0 ? opsi_int(at) : opsi_unknown();
}

static bool conflict(opsi_value a, opsi_value b) {
  return opsi_is_int(a) && opsi_is_int(b) && a.integer != b.integer;
}

static bool says_more(opsi_value b, opsi_value a) {
  return opsi_is_unknown(a) ? !opsi_is_unknown(b) : opsi_is_symbol(a) && opsi_is_int(b);
}

/* Adds what `b` says to `a`, unless they conflict. It takes room only if there is news. */
static bool merge(ops_frame *f, opsi_value *a, opsi_value b) {
  if (!opsi_is_tuple(*a) || !opsi_is_tuple(b)) {
    *a = says_more(b, *a) ? b : *a;
    return !conflict(*a, b);
  }
  int64_t count = opsi_count(b);
  bool news = false;
  if (opsi_count(*a) != count)
    return false;
  for (int64_t i = 0; i < count; i++) {
    opsi_value mine = opsi_item(*a, i), theirs = opsi_item(b, i);
    if (conflict(mine, theirs))
      return false;
    news |= says_more(theirs, mine);
  }
  opsi_value *items = news ? opsi_new_items(f, count) : NULL;
  if (items) {
    for (int64_t i = 0; i < count; i++) {
      items[i] = opsi_item(*a, i);
      merge(f, &items[i], opsi_item(b, i));
    }
    *a = opsi_tuple_of(items, count);
  }
  return true;
}

opsi_value opsi_unify(ops_frame *f, opsi_value expected, opsi_value actual, const char *name,
                      const char *what) {
  if (opsi_identical(expected, actual) || merge(f, &expected, actual))
    return expected;
  return OPSI_FAIL(f, OPS_VALUE_ERROR, "{}: expected {} to be {}, found {}", opsi_word(name),
                   opsi_word(what), expected, actual);
}

opsi_value opsi_refine(ops_frame *f, opsi_value actual, opsi_value expected) {
  merge(f, &actual, expected);
  return actual;
}

opsi_value opsi_at_most(ops_frame *f, opsi_value bound) {
  if (opsi_is_int(bound) && bound.integer < 0)
    return OPSI_FAIL(f, OPS_VALUE_ERROR, "a size has the negative bound {}", bound);
  return f->purpose == OPS_FOR_KERNEL ? bound : opsi_unknown();
}

void opsi_require_shape(ops_frame *f, opsi_value shape, const char *name) {
  if (opsi_count(shape) > OPS_MAX_RANK) {
    OPSI_FAIL(f, OPS_VALUE_ERROR, "{} has rank {}, and the limit is {}", opsi_word(name),
              opsi_length(f, shape), opsi_int(OPS_MAX_RANK));
    return;
  }
  for (int64_t d = 0; d < opsi_count(shape); d++) {
    opsi_value dim = opsi_item(shape, d);
    if (opsi_is_int(dim) && dim.integer < 0)
      OPSI_FAIL(f, OPS_VALUE_ERROR, "{} has a negative dimension: {}", opsi_word(name), shape);
  }
}

opsi_value opsi_broadcast(ops_frame *f, opsi_value shapes) {
  const opsi_value one = opsi_int(1);
  opsi_value dims[OPS_MAX_RANK], *end = dims + OPS_MAX_RANK;
  int64_t rank = 0;
  bool ranked = opsi_is_tuple(shapes);
  for (int64_t s = 0; s < opsi_count(shapes); s++) {
    opsi_value shape = opsi_item(shapes, s);
    int64_t ndim = opsi_count(shape);
    opsi_require_shape(f, shape, "a shape to broadcast");
    if (f->status != OPS_OK)
      return opsi_unknown();
    ranked &= ndim >= 0;
    while (rank < ndim)
      end[-++rank] = one;
    for (int64_t d = 0; d < ndim; d++) {
      opsi_value *so_far = end - ndim + d, dim = opsi_item(shape, d);
      if (opsi_identical(dim, one) || opsi_identical(dim, *so_far))
        continue;
      bool was_one = opsi_identical(*so_far, one);
      if (!was_one && conflict(*so_far, dim))
        return OPSI_FAIL(f, OPS_VALUE_ERROR, "the shapes {} do not broadcast", shapes);
      if (was_one || opsi_is_int(dim))
        *so_far = dim;
      else if (!opsi_is_int(*so_far))
        *so_far = opsi_unknown();
    }
  }
  return ranked ? opsi_pack(f, rank, end - rank) : opsi_unknown();
}
