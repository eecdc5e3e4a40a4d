/* Room for what the rules build, taken from the frame or the caller's scratch. */
#ifndef OPS_INFER_ARENA_H
#define OPS_INFER_ARENA_H

#include "infer/frame.h"

#ifdef __cplusplus
extern "C" {
#endif

#define OPSI_MAX_BUILT ((int64_t)1 << 26)

void *opsi_out_of_room(ops_frame *f, int64_t count);

/* Room for `count` items, whose size is a multiple of 8, or NULL with the error recorded. */
static inline void *opsi_allocate(ops_frame *f, int64_t count, size_t item_size) {
  if ((uint64_t)count > (size_t)(f->end - f->top) / item_size)
    return opsi_out_of_room(f, count);
  void *room = f->top;
  f->top += (size_t)count * item_size;
  return room;
}

static inline int64_t *opsi_new_ints(ops_frame *f, int64_t count) {
  return (int64_t *)opsi_allocate(f, count, sizeof(int64_t));
}

static inline opsi_value *opsi_new_items(ops_frame *f, int64_t count) {
  return (opsi_value *)opsi_allocate(f, count, sizeof(opsi_value));
}

/* The tuple of new items. Ints are packed where they lie, so that later steps are quick. */
opsi_value opsi_tuple_of(opsi_value *items, int64_t count);

/* Gives back what was taken since `top` was `mark`, except what has been kept. */
static inline void opsi_release(ops_frame *f, char *mark) {
  f->top = mark > f->floor ? mark : f->floor;
}

/* Keeps all that has been taken so far, even if a loop around this step gives back its room. */
static inline void opsi_keep(ops_frame *f) { f->floor = f->top; }

#ifdef __cplusplus
}
#endif

#endif
