/* Where a view's elements lie in memory. Nothing here reads them, so it serves every device. */
#ifndef OPS_LAYOUT_H
#define OPS_LAYOUT_H

#include "kernel/kernel.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Row-major with no gaps, whatever the strides of dimensions of length 1. */
static inline bool ops_is_dense(const ops_view *view) {
  uint64_t expected = 1;
  for (int64_t d = view->ndim - 1; d >= 0; d--) {
    if ((uint64_t)view->strides[d] != expected && view->shape[d] != 1)
      return view->size == 0;
    expected *= (uint64_t)view->shape[d];
  }
  return true;
}

static inline void ops_set_dense_strides(ops_view *view) {
  uint64_t stride = 1;
  for (int64_t d = view->ndim - 1; d >= 0; d--) {
    view->strides[d] = (int64_t)stride;
    stride *= (uint64_t)view->shape[d];
  }
}

/* From the first byte of a view to just past its last. */
typedef struct ops_span {
  uintptr_t begin, end;
} ops_span;

static inline bool ops_spans_meet(ops_span a, ops_span b) {
  return a.begin < b.end && b.begin < a.end;
}

/* These take views that are not empty. */
ops_span ops_span_of(const ops_view *view);
bool ops_is_same_view(const ops_view *a, const ops_view *b);

/* Exact, so views may interleave. Strides so contrived that the search is long count as overlap. */
bool ops_views_overlap(const ops_view *a, const ops_view *b);
bool ops_overlaps_itself(const ops_view *view);

#ifdef __cplusplus
}
#endif

#endif
