/* Checks that the inputs are there, and can be read. */
#include "infer/arguments.h"
#include "infer/message.h"
#include "infer/tensors.h"

static void check_count(ops_frame *f, const ops_tensor_spec *spec, ops_arg arg) {
  bool variadic = spec->flags & OPS_VARIADIC;
  if (arg.count < (spec->flags & OPS_OPTIONAL ? 0 : 1) || (arg.count > 1 && !variadic))
    OPSI_FAIL(f, OPS_TYPE_ERROR, "{} takes {}, and was given {}", opsi_word(spec->name),
              opsi_word(variadic ? "one tensor or more" : "one tensor"), opsi_int(arg.count));
  else if (arg.count > 0 && !arg.tensors)
    OPSI_FAIL(f, OPS_TYPE_ERROR, "{} is a null pointer", opsi_word(spec->name));
}

static bool check_list(ops_frame *f, const void *list, int count, int most, const char *what) {
  if (count < 0 || count > most)
    OPSI_FAIL(f, OPS_TYPE_ERROR, "expected at most {} {}, found {}", opsi_int(most),
              opsi_word(what), opsi_int(count));
  else if (count > 0 && !list)
    OPSI_FAIL(f, OPS_TYPE_ERROR, "the {} are a null pointer", opsi_word(what));
  return f->status == OPS_OK;
}

bool opsi_check_counts(ops_frame *f) {
  const ops_signature *signature = f->signature;
  const ops_call *call = f->call;
  if (!check_list(f, call->inputs, call->input_count, signature->input_count, "inputs") ||
      !check_list(f, call->outputs, call->output_count, signature->output_count, "outputs") ||
      !check_list(f, call->attrs, call->attr_count, INT32_MAX, "attrs"))
    return false;
  for (int i = 0; i < signature->input_count; i++)
    check_count(f, &signature->inputs[i],
                i < call->input_count ? call->inputs[i] : (ops_arg){NULL, 0});
  return f->status == OPS_OK;
}

static void check_layout(ops_frame *f, const ops_tensor *tensor, opsi_value name) {
  bool for_kernel = f->purpose == OPS_FOR_KERNEL;
  int32_t ndim = tensor->ndim;
  if (ndim > OPS_MAX_RANK || ndim < (for_kernel ? 0 : OPS_UNKNOWN_RANK)) {
    OPSI_FAIL(f, OPS_VALUE_ERROR, "{} has rank {}, and the limit is {}", name, opsi_int(ndim),
              opsi_int(ndim < 0 ? 0 : OPS_MAX_RANK));
    return;
  }
  if (ndim > 0 && !tensor->shape) {
    OPSI_FAIL(f, OPS_VALUE_ERROR, "the shape of {} is a null pointer", name);
    return;
  }
  f->concrete &= ndim >= 0;
  for (int32_t d = 0; d < ndim; d++) {
    int64_t dim = tensor->shape[d];
    if (dim >= 0)
      continue;
    f->concrete = false;
    if (for_kernel || (dim != OPS_UNKNOWN_DIM && dim > OPS_FIRST_SYMBOL))
      OPSI_FAIL(f, OPS_VALUE_ERROR, "{} has a negative dimension: {}", name,
                opsi_pointer(OPSI_INTS, ndim, tensor->shape));
  }
  int64_t size = for_kernel ? opsi_size(tensor) : 0;
  if (size > OPSI_MAX_LENGTH)
    OPSI_FAIL(f, OPS_VALUE_ERROR, "{} has too many elements: {}", name,
              opsi_pointer(OPSI_INTS, ndim, tensor->shape));
  else if (size > 0 && !tensor->data)
    OPSI_FAIL(f, OPS_VALUE_ERROR, "the data of {} is a null pointer", name);
}

bool opsi_check_layouts(ops_frame *f) {
  for (int i = 0; i < f->call->input_count; i++) {
    ops_arg arg = f->call->inputs[i];
    for (int32_t part = 0; part < arg.count; part++)
      check_layout(f, &arg.tensors[part], opsi_word(f->signature->inputs[i].name));
  }
  return f->status == OPS_OK;
}
