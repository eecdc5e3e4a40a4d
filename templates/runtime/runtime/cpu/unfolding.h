/* What windows.c and pooling.c share. */
#ifndef OPS_CPU_UNFOLDING_H
#define OPS_CPU_UNFOLDING_H

#include "cpu/routines.h"
#include "cpu/windows.h"

typedef struct ops_window_axis {
  i64 places, taps, origin, step, spacing, limit, stride;
} ops_window_axis;

typedef struct ops_unfolding {
  const ops_routines *routines;
  ops_window_axis axes[OPS_MAX_ITEMS + 1];
  int rank;     /* At least 2, so that every array is a stack of planes. */
  bool is_tame; /* Every step is forward, and no position is near overflow. */
  i64 item_size, channels, channel_step, panel_step;
  const char *data;
  const void *padding;
  ops_row_merger *merge; /* Or NULL, if each tap gets its own row. */
} ops_unfolding;

/* Narrows `count` places from `first` to those that are not padding. */
static inline void ops_clip_places(const ops_window_axis *a, i64 tap, i64 *first, i64 *count) {
  i64 start = a->origin + tap * a->spacing, stop = *first + *count;
  *first = ops_holds_from(a->step, start, *first, stop);
  *count = ops_holds_until(-a->step, a->limit - 1 - start, *first, stop) - *first;
}

static inline void ops_pad(const ops_unfolding *job, char *to, i64 pitch, i64 rows, i64 width) {
  if (rows > 0 && width > 0)
    job->routines->copy_plane((ops_plane){to, pitch, job->item_size},
                              (ops_plane){(char *)job->padding, 0, 0}, rows, width, job->item_size);
}

bool ops_can_pool(const ops_unfolding *job);

/* Merges all that the windows see at a rectangle of places, whose corner is `place`. Returns
 * whether any tap is not padding. */
bool ops_pool_rectangle(const ops_unfolding *job, char *to, const i64 *place, i64 rows, i64 width);

#endif
