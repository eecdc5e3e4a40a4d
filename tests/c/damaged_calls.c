/* Stands in for a CUDA library, to be handed valid calls by Python. It makes each, and then damaged
 * copies of it. No damage claims more memory than there is: that no library could detect. */
#include "ops_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COPIES = 40, MOST_ARGS = 64, MOST_TENSORS = 64 };

typedef struct copy {
  ops_call call;
  ops_arg args[MOST_ARGS];
  ops_attr attrs[MOST_ARGS];
  ops_tensor tensors[MOST_TENSORS];
  int64_t shapes[MOST_TENSORS][OPS_MAX_RANK], strides[MOST_TENSORS][OPS_MAX_RANK];
  int arg_count, tensor_count;
} copy;

static int below(int n) { return rand() % n; }

#define ONE_OF(...)                                                                                \
  ((int64_t[]){__VA_ARGS__})[below(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t))]

static ops_arg *copy_args(copy *to, const ops_arg *args, int count) {
  ops_arg *first = &to->args[to->arg_count];
  for (int n = 0; n < count; n++) {
    to->args[to->arg_count++] = (ops_arg){&to->tensors[to->tensor_count], args[n].count};
    for (int part = 0; part < args[n].count; part++) {
      const int at = to->tensor_count++;
      const ops_tensor *from = &args[n].tensors[part];
      for (int d = 0; d < from->ndim; d++) {
        to->shapes[at][d] = from->shape[d];
        to->strides[at][d] = from->strides ? from->strides[d] : 0;
      }
      to->tensors[at] = *from;
      to->tensors[at].shape = to->shapes[at];
      to->tensors[at].strides = from->strides ? to->strides[at] : NULL;
    }
  }
  return first;
}

static void copy_call(copy *to, const ops_call *from) {
  *to = (copy){.call = *from};
  to->call.provide_outputs = NULL;
  to->call.inputs = copy_args(to, from->inputs, from->input_count);
  to->call.outputs = copy_args(to, from->outputs, from->output_count);
  for (int n = 0; n < from->attr_count; n++)
    to->attrs[n] = from->attrs[n];
  to->call.attrs = to->attrs;
}

static void damage_tensor(copy *c, int at) {
  ops_tensor *tensor = &c->tensors[at];
  int64_t *dim = &c->shapes[at][below(tensor->ndim > 0 && tensor->ndim < 9 ? tensor->ndim : 1)];
  switch (below(9)) {
  case 0:
    tensor->data = NULL;
    break;
  case 1:
    tensor->shape = NULL;
    break;
  case 2:
    tensor->ndim = (int32_t)ONE_OF(-1, -2, INT32_MIN, OPS_MAX_RANK + 1, INT32_MAX);
    break;
  case 3:
    tensor->dtype.code = (uint8_t)below(9);
    tensor->dtype.bits >>= below(3);
    tensor->dtype.lanes = (uint16_t)ONE_OF(1, 1, 0, 4);
    break;
  case 4:
    tensor->device.type = (int32_t)ONE_OF(OPS_CUDA, -1, 99);
    break;
  case 5:
    tensor->strides = memset(c->strides[at], 0, sizeof c->strides[at]);
    break;
  case 6:
    *dim = ONE_OF(INT64_MAX, INT64_MAX / 2 + 1);
    tensor->data = NULL;
    break;
  default:
    *dim = ONE_OF(0, *dim > 0 ? *dim / 2 : 0, -1, -2, -3, INT64_MIN);
  }
}

static void damage_attr(ops_attr *attr) {
  const bool is_pointer = attr->kind >= OPS_ATTR_INTS;
  switch (below(4)) {
  case 0:
    attr->name = below(2) ? NULL : "unknown";
    break;
  case 1:
    attr->kind = (ops_attr_kind)ONE_OF(OPS_ATTR_BOOL, OPS_ATTR_INT, OPS_ATTR_FLOAT, 6, -1);
    break;
  case 2:
    attr->count = ONE_OF(0, -1, INT64_MIN);
    break;
  default:
    attr->integer = is_pointer ? 0 : ONE_OF(INT64_MIN, INT64_MAX, -1, 0, 9);
  }
}

static void damage_lists(copy *c) {
  ops_arg *arg = &c->args[below(c->arg_count)];
  int32_t *counts[] = {&c->call.input_count, &c->call.output_count, &c->call.attr_count,
                       &arg->count};
  int32_t *count = counts[below(4)];
  switch (below(8)) {
  case 0:
    c->call.inputs = NULL;
    break;
  case 1:
    c->call.outputs = NULL;
    break;
  case 2:
    c->call.attrs = NULL;
    break;
  case 3:
    arg->tensors = NULL;
    break;
  default:
    *count = (int32_t)ONE_OF(0, -1, INT32_MIN, *count > 0 ? *count - 1 : 0);
  }
}

static void try_damaged(const ops_call *valid, ops_status (*entry)(ops_call *)) {
  copy c;
  copy_call(&c, valid);
  for (int damages = 1 + below(2); damages > 0; damages--) {
    if (below(4) == 0)
      damage_lists(&c);
    else if (valid->attr_count && below(3) == 0)
      damage_attr(&c.attrs[below(valid->attr_count)]);
    else
      damage_tensor(&c, below(c.tensor_count));
  }
  c.call.message[0] = '\0';
  const ops_status status = entry(&c.call);
  if (status >= OPS_TYPE_ERROR && status <= OPS_DEVICE_ERROR && !c.call.message[0]) {
    fprintf(stderr, "status %d came without a message\n", status);
    abort();
  }
}

__attribute__((visibility("default"))) ops_status ops_cuda_round_trip(const char *name,
                                                                      ops_call *call) {
  const ops_entry *entry = ops_find(name);
  if (ops_find(NULL) || entry->infer(NULL) == OPS_OK || entry->cpu(NULL) == OPS_OK)
    abort();
  const ops_status status = entry->cpu(call);
  srand((unsigned)atoi(getenv("DAMAGE_SEED")));
  for (int n = 0; n < COPIES && status == OPS_OK; n++)
    try_damaged(call, n % 2 ? entry->cpu : entry->infer);
  return status;
}
