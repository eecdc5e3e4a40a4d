/* What it takes to run a kernel again, on other data of the same dtypes, shapes and strides, with
 * no inference and no checks of the call. On small tensors those take longer than the kernel. */
#ifndef OPS_CPU_REPLAY_H
#define OPS_CPU_REPLAY_H

#include "kernel/launch.h"

enum { OPS_REPLAY_TENSORS = 12, OPS_REPLAY_EXPORTS = 32, OPS_REPLAY_ITEMS = 64 };

/* Its exports point into itself, so it must not move. */
typedef struct ops_replay {
  ops_status (*run)(ops_kernel *kernel); /* NULL if the call cannot be repeated. */
  int64_t first[OPS_REPLAY_TENSORS + 1];
  ops_view views[OPS_REPLAY_TENSORS];
  ops_export exports[OPS_REPLAY_EXPORTS];
  int64_t integers[OPS_REPLAY_ITEMS];
  double reals[OPS_REPLAY_ITEMS];
} ops_replay;

void ops_record(ops_replay *replay, const ops_launch *launch);

/* The caller points the views at aligned data, of which none that is written overlaps another.
 * Attrs and value-dependent inputs must be as they were. An error leaves no message. */
ops_status ops_repeat(const ops_replay *replay);

#endif
