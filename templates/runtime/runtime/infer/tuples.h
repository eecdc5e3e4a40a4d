/* Builds tuples, takes them apart, and goes through them element by element. */
#ifndef OPS_INFER_TUPLES_H
#define OPS_INFER_TUPLES_H

#include "infer/arena.h"
#include "infer/numbers.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The tuple of these items, and the tuple of these tuples' items. */
#define OPSI_LIST(...)                                                                             \
  sizeof((const opsi_value[]){__VA_ARGS__}) / sizeof(opsi_value), (const opsi_value[]) {           \
    __VA_ARGS__                                                                                    \
  }
#define OPSI_PACK(f, ...) opsi_pack(f, OPSI_LIST(__VA_ARGS__))
#define OPSI_JOIN(f, ...) opsi_join(f, OPSI_LIST(__VA_ARGS__))

static inline opsi_value opsi_pack(ops_frame *f, int64_t count, const opsi_value *items) {
  bool ints = true;
  for (int64_t i = 0; i < count; i++)
    ints &= opsi_is_int(items[i]);
  void *room = opsi_allocate(f, count, ints ? sizeof(int64_t) : sizeof(opsi_value));
  if (!room)
    return opsi_unknown();
  for (int64_t i = 0; i < count; i++) {
    if (ints)
      ((int64_t *)room)[i] = items[i].integer;
    else
      ((opsi_value *)room)[i] = items[i];
  }
  return opsi_pointer(ints ? OPSI_INTS : OPSI_ITEMS, count, room);
}

opsi_value opsi_join(ops_frame *f, int64_t count, const opsi_value *tuples);

static inline opsi_value opsi_length(ops_frame *f, opsi_value tuple) {
  (void)f;
  return opsi_is_tuple(tuple) ? opsi_int(opsi_count(tuple)) : opsi_unknown();
}

static inline opsi_value opsi_at(ops_frame *f, opsi_value tuple, opsi_value index) {
  int64_t count = opsi_count(tuple);
  if (count < 0 || !opsi_is_int(index))
    return opsi_unknown();
  int64_t i = index.integer < 0 ? index.integer + count : index.integer;
  return i >= 0 && i < count ? opsi_item(tuple, i) : opsi_wrap(f, index, opsi_int(count));
}

/* Where a bound of a slice falls among `count` items. */
static inline int64_t opsi_clamp(int64_t bound, int64_t count, bool backward) {
  int64_t at = bound < 0 ? bound + count : bound;
  return at < 0 ? -(int64_t)backward : at >= count ? count - backward : at;
}

opsi_value opsi_any_part(ops_frame *f, opsi_value tuple, opsi_value start, opsi_value stop,
                         opsi_value step);

/* `tuple[start:stop:step]`. */
static inline opsi_value opsi_part(ops_frame *f, opsi_value tuple, opsi_value start,
                                   opsi_value stop, opsi_value step) {
  if (!opsi_is_ints(tuple) || !opsi_is_int(start) || !opsi_is_int(stop) ||
      !opsi_identical(step, opsi_int(1)))
    return opsi_any_part(f, tuple, start, stop, step);
  int64_t first = opsi_clamp(start.integer, opsi_count(tuple), false);
  int64_t end = opsi_clamp(stop.integer, opsi_count(tuple), false);
  return end > first ? opsi_pointer(OPSI_INTS, end - first, tuple.integers + first) : opsi_empty();
}

/* `range(start, stop, step)`. */
opsi_value opsi_span(ops_frame *f, opsi_value start, opsi_value stop, opsi_value step);

/* The numbers from `start` on, more than any tuple beside them has items. */
opsi_value opsi_counting(ops_frame *f, opsi_value start);

opsi_value opsi_from_series(ops_frame *f, opsi_series series, int64_t count);

/* An operation on each item. In `opsi_each` one side may be a scalar, which spreads. */
opsi_value opsi_apply(ops_frame *f, opsi_unary *operation, opsi_value tuple);
opsi_value opsi_each(ops_frame *f, opsi_binary *operation, opsi_value a, opsi_value b);

/* The bytes of a text attr. */
opsi_value opsi_codes(ops_frame *f, opsi_value text);

#ifdef __cplusplus
}
#endif

#endif
