/* The way from a call whose rules have run to a kernel's arguments, on any device. It allocates
 * nothing and reads no tensor's data. */
#ifndef OPS_LAUNCH_H
#define OPS_LAUNCH_H

#include "infer/frame.h"
#include "kernel/layout.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What is known of one view's memory. */
typedef struct ops_placement {
  ops_span span; /* Zeros when it is empty. */
  int number;    /* Of the declared tensor. */
  bool is_dense;
  bool is_written; /* An output, or a mutable input. */
  /* The kernel must get a dense stand-in: filled first if this is an input, and copied back
   * afterwards if it is written. */
  bool needs_copy;
  bool is_widened; /* Its stand-in holds f32. */
} ops_placement;

typedef struct ops_launch {
  ops_frame *frame;
  const ops_variants *variants;
  const ops_variant *variant;
  /* Declared tensor n, counting inputs and then outputs, has the views from first[n] to
   * first[n + 1]. */
  int64_t first[OPS_MAX_TENSORS + 1];
  int64_t view_count, copy_count;
  ops_view *views;
  ops_placement *placements;
} ops_launch;

static inline bool ops_is_aligned(const ops_view *view) {
  size_t size = ops_size_of(view->type);
  return !((uintptr_t)view->data & ((size < 8 ? size : 8) - 1));
}

/* Chooses the variant and counts the views. The caller then points `views` and `placements` at room
 * for `view_count` of each. */
ops_status ops_launch_begin(ops_launch *launch, ops_frame *frame, const ops_variants *variants);

/* Has the outputs provided or checks those given, and fills the views. Every tensor must be on a
 * device of that type. */
ops_status ops_launch_bind(ops_launch *launch, int32_t device_type);

/* Refuses written tensors that overlap, and marks the views that need a copy. */
ops_status ops_launch_plan_copies(ops_launch *launch);

#ifdef __cplusplus
}
#endif

#endif
