/* Takes the outputs' shapes and the exports from the rules, and hands them on. */
#include "infer/message.h"
#include "infer/rules.h"

static void check_shape(ops_frame *f, opsi_value shape, const char *name) {
  opsi_require_shape(f, shape, name);
  if (opsi_is_ints(shape) || f->status != OPS_OK)
    return;
  f->complete &= opsi_is_tuple(shape);
  for (int64_t d = 0; d < opsi_count(shape); d++)
    f->complete &= opsi_is_int(opsi_item(shape, d));
}

void opsi_output(ops_frame *f, int number, opsi_value shape) {
  const ops_tensor_spec *spec = &f->signature->outputs[number];
  f->shapes[number] = shape;
  if (f->status != OPS_OK || !ops_frame_wants(f, number))
    return;
  if (!(spec->flags & OPS_VARIADIC) || !opsi_is_tuple(shape)) {
    check_shape(f, shape, spec->name);
    return;
  }
  for (int64_t part = 0; part < opsi_count(shape); part++)
    check_shape(f, opsi_item(shape, part), spec->name);
}

bool opsi_begin_exports(ops_frame *f, int count) {
  if (f->purpose != OPS_FOR_KERNEL || f->status != OPS_OK)
    return false;
  f->exports = opsi_allocate(f, count, (sizeof(ops_export) + 7) / 8 * 8);
  f->export_count = count;
  return f->exports != NULL;
}

/* Values are copied, as an output may overlap the input that holds them. */
static void export_tuple(ops_frame *f, ops_export *result, opsi_value tuple) {
  int64_t count = opsi_count(tuple);
  if (count == 0)
    return;
  bool floats = opsi_is_float(opsi_item(tuple, 0));
  void *room = opsi_new_ints(f, count);
  if (!room)
    return;
  for (int64_t i = 0; i < count; i++) {
    opsi_value item = opsi_item(tuple, i);
    if (floats)
      ((double *)room)[i] = opsi_is_number(item) ? opsi_real(item) : 0;
    else
      ((int64_t *)room)[i] = opsi_is_int(item) ? item.integer : 0;
  }
  *result =
      (ops_export){.count = count, .integers = floats ? NULL : room, .reals = floats ? room : NULL};
}

void opsi_export(ops_frame *f, int number, opsi_value value) {
  ops_export *result = &f->exports[number];
  *result = (ops_export){.failed = opsi_recover(f)};
  if (result->failed || f->status != OPS_OK)
    return;
  if (opsi_is_ints(value)) {
    result->count = opsi_count(value);
    result->integers = value.integers;
  } else if (opsi_is_tuple(value)) {
    export_tuple(f, result, value);
  } else if (opsi_is_number(value)) {
    result->integer = opsi_is_int(value) ? value.integer : 0;
    result->real = opsi_real(value);
  }
}

int32_t ops_frame_output_shape(const ops_frame *frame, int output, int64_t part, int64_t *dims) {
  opsi_value shape = frame->shapes[output];
  if (frame->signature->outputs[output].flags & OPS_VARIADIC)
    shape = opsi_item(shape, part);
  /* `dims` may be an input's own shape, which the result is still read from. */
  int64_t found[OPS_MAX_RANK], ndim = opsi_count(shape);
  for (int64_t d = 0; d < ndim; d++) {
    opsi_value dim = opsi_item(shape, d);
    found[d] = opsi_is_unknown(dim) ? OPS_UNKNOWN_DIM : dim.integer;
  }
  for (int64_t d = 0; d < ndim; d++)
    dims[d] = found[d];
  return (int32_t)ndim;
}

static void store_aligned(const ops_call *call) {
  int32_t rank = 0;
  for (const ops_arg *arg = call->inputs; arg != call->inputs + call->input_count; arg++)
    for (int32_t part = 0; part < arg->count && rank != OPS_UNKNOWN_RANK; part++)
      if (arg->tensors[part].ndim > rank || arg->tensors[part].ndim == OPS_UNKNOWN_RANK)
        rank = arg->tensors[part].ndim;
  ops_shape *aligned = call->aligned;
  for (const ops_arg *arg = call->inputs; arg != call->inputs + call->input_count; arg++) {
    for (int32_t part = 0; part < arg->count; part++, aligned++) {
      int32_t padding = rank - arg->tensors[part].ndim;
      aligned->ndim = rank;
      for (int32_t d = 0; d < rank; d++)
        aligned->dims[d] = d < padding ? 1 : arg->tensors[part].shape[d - padding];
    }
  }
}

static void store_output(ops_frame *f, int number) {
  const ops_tensor_spec *spec = &f->signature->outputs[number];
  ops_arg *arg = number < f->call->output_count ? &f->call->outputs[number] : NULL;
  opsi_value name = opsi_word(spec->name);
  int64_t count = ops_frame_output_count(f, number);
  if (!arg || (!(spec->flags & OPS_VARIADIC) && arg->count != 1)) {
    OPSI_FAIL(f, OPS_TYPE_ERROR, "the output {} takes one tensor, and was given {}", name,
              opsi_int(arg ? arg->count : 0));
    return;
  }
  int64_t room = arg->count;
  arg->count = (int32_t)count;
  if (count > room && count > 0) {
    OPSI_FAIL(f, OPS_MORE_OUTPUTS, "the output {} has {} tensors, and there is room for {}", name,
              opsi_int(count), opsi_int(room));
    return;
  }
  for (int64_t part = 0; part < count; part++) {
    if (!arg->tensors || !arg->tensors[part].shape) {
      OPSI_FAIL(f, OPS_VALUE_ERROR, "the output {} has nowhere to put its shape", name);
      return;
    }
    ops_tensor *tensor = &arg->tensors[part];
    tensor->dtype = ops_types[ops_frame_type(f, spec)].dtype;
    tensor->ndim = ops_frame_output_shape(f, number, part, tensor->shape);
  }
}

ops_status ops_frame_store(ops_frame *frame) {
  frame->status = OPS_OK;
  if (frame->call->aligned && frame->call->input_count > 0)
    store_aligned(frame->call);
  for (int number = 0; number < frame->signature->output_count; number++)
    if (ops_frame_wants(frame, number))
      store_output(frame, number);
  return frame->status;
}
