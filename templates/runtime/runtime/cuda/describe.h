/* Reads a caller's tensor before the rules have checked it. */
#ifndef OPS_CUDA_DESCRIBE_H
#define OPS_CUDA_DESCRIBE_H

#include "kernel/layout.h"

/* False if the tensor is malformed. */
static inline bool ops_describe(const ops_tensor *tensor, ops_view *view) {
  *view = {};
  view->data = (void *)((uintptr_t)tensor->data + tensor->byte_offset);
  view->type = ops_type_of(tensor->dtype);
  view->ndim = tensor->ndim;
  view->size = 1;
  if (view->type == OPS_TYPE_COUNT || !ops_in_range(view->ndim, OPS_MAX_RANK + 1))
    return false;
  for (i64 d = 0; d < view->ndim; d++) {
    if (!tensor->shape || tensor->shape[d] < 0)
      return false;
    view->shape[d] = tensor->shape[d];
    view->size = ops_size_times(view->size, tensor->shape[d]);
  }
  ops_set_dense_strides(view);
  for (i64 d = 0; tensor->strides && d < view->ndim; d++)
    view->strides[d] = tensor->strides[d];
  return tensor->data || view->size == 0;
}

#endif
