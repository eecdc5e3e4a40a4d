/* Conditionals, folds and checks. */
#include "infer/control.h"

#include <string.h>

#include "infer/compare.h"
#include "infer/message.h"
#include "infer/shapes.h"

opsi_value opsi_either(ops_frame *f, opsi_value a, opsi_value b) {
  int64_t count = opsi_count(a);
  if (opsi_identical(a, b) || (count < 0 && !opsi_is_float(a) && opsi_true(opsi_equal(f, a, b))))
    return a;
  opsi_value *items = count >= 0 && count == opsi_count(b) ? opsi_new_items(f, count) : NULL;
  if (!items)
    return opsi_unknown();
  for (int64_t i = 0; i < count; i++)
    items[i] = opsi_either(f, opsi_item(a, i), opsi_item(b, i));
  return opsi_tuple_of(items, count);
}

void opsi_open_branch(ops_frame *f, opsi_choice *choice, opsi_value value) {
  if (!choice->second) {
    choice->second = true;
    choice->failed = opsi_recover(f);
    choice->value = value;
  } else if (choice->failed) {
    choice->value = value;
  } else if (!opsi_recover(f)) {
    choice->value = opsi_either(f, choice->value, value);
  }
}

void opsi_begin(ops_frame *f, opsi_fold *fold, opsi_fold_kind kind, int64_t count) {
  *fold = (opsi_fold){.kind = kind, .count = count};
  if (count > 0 && (kind == OPSI_TUPLE || kind == OPSI_BROADCAST)) {
    fold->capacity = kind == OPSI_TUPLE ? count : OPS_MAX_RANK;
    fold->items = opsi_new_items(f, fold->capacity);
  }
  fold->mark = f->top;
  if (count < 0 || f->status != OPS_OK)
    return;
  bool counts = kind == OPSI_SUM || kind == OPSI_PROD || kind == OPSI_ALL || kind == OPSI_ANY;
  fold->value = counts ? opsi_int(kind == OPSI_PROD || kind == OPSI_ALL) : opsi_empty();
}

static void stop(opsi_fold *fold, opsi_value result) {
  fold->value = result;
  fold->count = 0;
}

static void append(ops_frame *f, opsi_fold *fold, opsi_value item) {
  if (fold->length == fold->capacity) {
    int64_t capacity = fold->capacity ? 2 * fold->capacity : 4;
    opsi_value *items = opsi_new_items(f, capacity);
    if (!items)
      return;
    if (fold->length)
      memcpy(items, fold->items, (size_t)fold->length * sizeof *items);
    fold->items = items;
    fold->capacity = capacity;
    fold->mark = f->top;
  }
  fold->items[fold->length++] = item;
  if (opsi_is_tuple(item))
    fold->mark = f->top; /* It may lie in this turn's room. */
}

static void collect(ops_frame *f, opsi_fold *fold, opsi_value item) {
  if (fold->kind == OPSI_TUPLE) {
    append(f, fold, item);
  } else if (!opsi_is_tuple(item)) {
    stop(fold, opsi_unknown());
  } else if (opsi_count(item) > OPSI_MAX_BUILT) {
    opsi_out_of_room(f, opsi_count(item));
  } else {
    for (int64_t i = 0; i < opsi_count(item) && f->status == OPS_OK; i++)
      append(f, fold, opsi_item(item, i));
  }
  if (fold->index == fold->count)
    fold->value = opsi_tuple_of(fold->items, fold->length);
}

static void stretch(ops_frame *f, opsi_fold *fold, opsi_value shape) {
  opsi_value both[] = {fold->value, shape};
  opsi_value result = opsi_broadcast(f, opsi_pointer(OPSI_ITEMS, 2, both));
  for (int64_t d = 0; d < opsi_count(result); d++)
    fold->items[d] = opsi_item(result, d);
  fold->value = opsi_is_tuple(result) ? opsi_tuple_of(fold->items, opsi_count(result)) : result;
}

static void decide(ops_frame *f, opsi_fold *fold, opsi_value item) {
  bool decisive = fold->kind == OPSI_ANY;
  /* After an unknown item, an error means that the loop must have ended before it came to it. */
  if ((opsi_is_unknown(fold->value) && opsi_recover(f)) ||
      (opsi_is_number(item) && opsi_true(item) == decisive))
    stop(fold, opsi_int(decisive));
  else if (!opsi_is_number(item))
    fold->value = opsi_unknown();
}

void opsi_take(ops_frame *f, opsi_fold *fold, opsi_value item) {
  fold->index++;
  switch (fold->kind) {
  case OPSI_TUPLE:
  case OPSI_CHAIN:
    collect(f, fold, item);
    break;
  case OPSI_BROADCAST:
    stretch(f, fold, item);
    break;
  case OPSI_SUM:
    fold->value = opsi_add(f, fold->value, item);
    break;
  case OPSI_PROD:
    fold->value = opsi_mul(f, fold->value, item);
    break;
  case OPSI_MIN:
  case OPSI_MAX:
    if (opsi_is_tuple(fold->value))
      fold->value = opsi_is_tuple(item) ? fold->value : item;
    else if (!opsi_is_tuple(item))
      fold->value = (fold->kind == OPSI_MIN ? opsi_lesser : opsi_greater)(f, fold->value, item);
    break;
  case OPSI_ALL:
  case OPSI_ANY:
    decide(f, fold, item);
    break;
  }
  opsi_release(f, fold->mark);
}

opsi_value opsi_found(ops_frame *f, opsi_value extreme) {
  if (opsi_is_tuple(extreme))
    return opsi_fail(f, OPS_VALUE_ERROR, "min and max need at least one item", NULL);
  return extreme;
}

void opsi_refuse(ops_frame *f, const char *message) {
  OPSI_FAIL(f, OPS_VALUE_ERROR, "{}", opsi_word(message));
}
