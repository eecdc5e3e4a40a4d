/* Windows that slide over a padded array. */
#ifndef OPS_CPU_WINDOWS_H
#define OPS_CPU_WINDOWS_H

#include "cpu/cpu.h"
#include "cpu/routines.h"
#include "kernel/tuples.h"

/* Along dimension d, tap k of the window at place o is at origin[d] + o * step[d] + k * spacing[d].
 * It is padding unless that is from 0 to below limit[d]. */
typedef struct ops_window {
  const ops_dims *places, *taps, *origin, *step, *spacing, *limit, *strides;
} ops_window;

/* Some arrays of one type, `step` items apart, within data of `size` items. */
typedef struct ops_channels {
  const void *data;
  ops_type type;
  i64 size, offset, count, step;
} ops_channels;

/* Lays out what each tap of each channel sees at `count` places from `first`, as the row that
 * begins at panel[starts[channel * taps + tap]]. Rows may overlap; the panel has room for them all
 * side by side. Arrays outside the data are not read.
 *
 * Returns the number of taps, or 0 if all are padding. If the caller will only `merge` the rows, it
 * may find that done, and get 1. */
i64 ops_unfold(const ops_kernel *kernel, void *panel, i64 *starts, i64 first, i64 count,
               const void *padding, ops_merge merge, ops_channels from, ops_window window);

/* At how many places to unfold at once. */
static inline i64 ops_window_tile(i64 places, i64 taps) {
  enum { MOST_ITEMS = 16384 };
  i64 most = ops_maximum(i64, MOST_ITEMS / ops_maximum(i64, taps, 1), 1);
  return ops_maximum(i64, ops_pieces(places, ops_maximum(i64, ops_pieces(places, most), 1)), 1);
}

#endif
