/* What the rules may ask of the call's tensors, and of their shapes. */
#ifndef OPS_INFER_TENSORS_H
#define OPS_INFER_TENSORS_H

#include "infer/frame.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A tensor, a tuple of them if the input is variadic, or unknown if it is absent. */
static inline opsi_value opsi_input(const ops_frame *f, int number) {
  if (number >= f->call->input_count || f->call->inputs[number].count == 0)
    return opsi_unknown();
  ops_arg arg = f->call->inputs[number];
  if (f->signature->inputs[number].flags & OPS_VARIADIC)
    return opsi_pointer(OPSI_TENSORS, arg.count, arg.tensors);
  return opsi_pointer(OPSI_TENSOR, 0, arg.tensors);
}

static inline opsi_value opsi_absent(ops_frame *f, opsi_value input_or_attr) {
  (void)f;
  return opsi_int(opsi_is_unknown(input_or_attr));
}

static inline opsi_value opsi_dtype(const ops_frame *f, int key) {
  return f->types[key] < OPS_TYPE_COUNT ? opsi_word(ops_types[f->types[key]].name) : opsi_unknown();
}

static inline opsi_value opsi_shape(const ops_frame *f, opsi_value tensor) {
  if (opsi_is_unknown(tensor) || tensor.tensor->ndim < 0)
    return opsi_unknown();
  opsi_tag tag = f->concrete ? OPSI_INTS : OPSI_DIMS;
  return opsi_pointer(tag, tensor.tensor->ndim, tensor.tensor->shape);
}

/* The number of elements: -1 if the shape is not concrete, and INT64_MAX if it is at least that. */
int64_t opsi_size(const ops_tensor *tensor);

/* The first element, or NULL if the values cannot be read here. */
const char *opsi_data(const ops_tensor *tensor);

/* The values of a tensor of rank 0 or 1, or unknown. A tuple points to `series`. */
opsi_value opsi_view_values(const ops_frame *f, const ops_tensor *tensor, opsi_series *series);

/* Checked once, so that reading a uint64's values later needs no check. */
void opsi_require_int64(ops_frame *f, opsi_value tensor, const char *name);

/* The number in a tensor of rank 0, and the tuple in one of rank 1 whose shape is `shape`. */
opsi_value opsi_value_of(ops_frame *f, opsi_value tensor);
opsi_value opsi_values_of(ops_frame *f, opsi_value tensor, opsi_value shape);

/* `sorted` and `index_into`. */
void opsi_require_sorted(ops_frame *f, opsi_value tensor, const char *name);
void opsi_require_indices(ops_frame *f, opsi_value tensor, opsi_value limit, const char *name);

#ifdef __cplusplus
}
#endif

#endif
