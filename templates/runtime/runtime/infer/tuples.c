/* Builds tuples, takes them apart, and goes through them element by element. */
#include "infer/tuples.h"

#include <string.h>

#include "infer/message.h"

opsi_value opsi_join(ops_frame *f, int64_t count, const opsi_value *tuples) {
  int64_t total = 0, next = 0;
  bool ints = true;
  for (int64_t t = 0; t < count; t++) {
    if (!opsi_is_tuple(tuples[t]))
      return opsi_unknown();
    if (total <= OPSI_MAX_LENGTH)
      total += opsi_count(tuples[t]);
    ints &= opsi_is_ints(tuples[t]);
  }
  void *room = ints ? (void *)opsi_new_ints(f, total) : (void *)opsi_new_items(f, total);
  if (!room)
    return opsi_unknown();
  for (int64_t t = 0; t < count; t++) {
    opsi_value tuple = tuples[t];
    for (int64_t i = 0; i < opsi_count(tuple); i++) {
      if (ints)
        ((int64_t *)room)[next++] = tuple.integers[i];
      else
        ((opsi_value *)room)[next++] = opsi_item(tuple, i);
    }
  }
  return ints ? opsi_pointer(OPSI_INTS, total, room) : opsi_tuple_of(room, total);
}

opsi_value opsi_from_series(ops_frame *f, opsi_series series, int64_t count) {
  opsi_series *kept = opsi_allocate(f, 1, (sizeof series + 7) / 8 * 8);
  if (!kept)
    return opsi_unknown();
  *kept = series;
  return opsi_pointer(OPSI_SERIES, count, kept);
}

static uint64_t steps_between(int64_t start, int64_t stop, int64_t step) {
  if (step > 0 ? start >= stop : start <= stop)
    return 0;
  uint64_t distance = (uint64_t)stop - (uint64_t)start, stride = (uint64_t)step;
  return (step > 0 ? (distance - 1) / stride : (0 - distance - 1) / (0 - stride)) + 1;
}

static bool has_bounds(ops_frame *f, opsi_value start, opsi_value stop, opsi_value step) {
  if (opsi_false(step))
    opsi_fail(f, OPS_VALUE_ERROR, "a step cannot be zero", NULL);
  return opsi_is_int(start) && opsi_is_int(stop) && opsi_true(step);
}

opsi_value opsi_span(ops_frame *f, opsi_value start, opsi_value stop, opsi_value step) {
  if (!has_bounds(f, start, stop, step))
    return opsi_unknown();
  uint64_t count = steps_between(start.integer, stop.integer, step.integer);
  if (count > OPSI_MAX_LENGTH)
    return OPSI_FAIL(f, OPS_VALUE_ERROR, "the range from {} to {} is too long", start, stop);
  opsi_series series = {NULL, (uint64_t)start.integer, (uint64_t)step.integer, OPS_TYPE_i64, NULL};
  return opsi_from_series(f, series, (int64_t)count);
}

opsi_value opsi_counting(ops_frame *f, opsi_value start) {
  bool near_end = opsi_is_int(start) && start.integer > INT64_MAX - OPSI_MAX_LENGTH;
  opsi_value stop = near_end ? opsi_int(INT64_MAX) : opsi_add(f, start, opsi_int(OPSI_MAX_LENGTH));
  return opsi_span(f, start, stop, opsi_int(1));
}

opsi_value opsi_any_part(ops_frame *f, opsi_value tuple, opsi_value start, opsi_value stop,
                         opsi_value step) {
  if (!has_bounds(f, start, stop, step))
    return opsi_unknown();
  if (!opsi_is_tuple(tuple))
    return start.integer == stop.integer ? opsi_empty() : opsi_unknown();
  int64_t first = opsi_clamp(start.integer, opsi_count(tuple), step.integer < 0);
  int64_t end = opsi_clamp(stop.integer, opsi_count(tuple), step.integer < 0);
  int64_t count = (int64_t)steps_between(first, end, step.integer);
  opsi_tag tag = opsi_tag_of(tuple);
  if (count == 0)
    return opsi_empty();
  if (tag == OPSI_BLANKS)
    return opsi_pointer(tag, count, NULL);
  if (tag == OPSI_SERIES) {
    opsi_series series = *tuple.series;
    series.first += (uint64_t)first * series.step;
    series.step *= (uint64_t)step.integer;
    return opsi_from_series(f, series, count);
  }
  if (step.integer == 1) {
    size_t size = tag == OPSI_TENSORS ? sizeof(ops_tensor)
                  : tag == OPSI_ITEMS ? sizeof(opsi_value)
                                      : sizeof(int64_t);
    return opsi_pointer(tag, count, (const char *)tuple.address + (size_t)first * size);
  }
  opsi_value *items = opsi_new_items(f, count);
  if (!items)
    return opsi_unknown();
  for (int64_t i = 0; i < count; i++)
    items[i] = opsi_item(tuple, first + i * step.integer);
  return opsi_tuple_of(items, count);
}

opsi_value opsi_apply(ops_frame *f, opsi_unary *operation, opsi_value tuple) {
  int64_t count = opsi_count(tuple);
  opsi_value *items = count < 0 ? NULL : opsi_new_items(f, count);
  if (!items)
    return opsi_unknown();
  for (int64_t i = 0; i < count; i++)
    items[i] = operation(f, opsi_item(tuple, i));
  return opsi_tuple_of(items, count);
}

static opsi_value spread(opsi_value value, int64_t index) {
  return opsi_is_tuple(value) ? opsi_item(value, index) : value;
}

opsi_value opsi_each(ops_frame *f, opsi_binary *operation, opsi_value a, opsi_value b) {
  if (opsi_is_tuple(a) && opsi_is_tuple(b) && opsi_count(a) != opsi_count(b))
    return OPSI_FAIL(f, OPS_VALUE_ERROR, "the tuples {} and {} differ in length", a, b);
  int64_t count = opsi_count(opsi_is_tuple(a) ? a : b);
  opsi_value *items = count < 0 ? NULL : opsi_new_items(f, count);
  if (!items)
    return opsi_unknown();
  for (int64_t i = 0; i < count; i++)
    items[i] = operation(f, spread(a, i), spread(b, i));
  return opsi_tuple_of(items, count);
}

opsi_value opsi_codes(ops_frame *f, opsi_value text) {
  if (opsi_is_unknown(text))
    return text;
  opsi_series bytes = {text.word, 0, 1, OPS_TYPE_u8, NULL};
  return text.word[0] ? opsi_from_series(f, bytes, (int64_t)strlen(text.word)) : opsi_empty();
}
