/* One run of an op's shape rules on one call, and what it found. */
#ifndef OPS_FRAME_H
#define OPS_FRAME_H

#include "infer/value.h"

#ifdef __cplusplus
extern "C" {
#endif

#define OPS_ARENA_SIZE 4096

typedef enum ops_purpose {
  OPS_FOR_INFERENCE,
  /* Everything must be concrete, an `infer_only` row is refused, and exports are evaluated. */
  OPS_FOR_KERNEL,
} ops_purpose;

/* A value handed to the kernel. One that is absent, unknown or failed is zero or empty. */
typedef struct ops_export {
  int64_t integer; /* An int or a bool. */
  double real;     /* A float, or the same int. */
  int64_t count;   /* Of a tuple, whose items are in one of the next two. */
  const int64_t *integers;
  const double *reals;
  bool failed; /* Evaluating it was an error, which matters only if the kernel reads it. */
} ops_export;

/* A `sorted` or an `index_into` that a kernel call could not check, as the values are on a device.
 * They are listed in the order in which they would have been checked. */
typedef struct ops_pending_check {
  const struct ops_pending_check *next;
  int input;
  int64_t part;
  ops_dtype dtype;
  bool sorted;   /* Else the values must lie in range(limit). */
  int64_t limit; /* May be zero or negative: then no value passes. */
} ops_pending_check;

/* It needs no clearing. What it holds points into itself and into the call, its scratch and its
 * inputs' shapes, so none of those may move while it is in use. */
struct ops_frame {
  const ops_signature *signature;
  ops_call *call;
  ops_purpose purpose;
  ops_status status;                 /* The first error stays, and later steps do no harm. */
  uint8_t types[OPS_MAX_DTYPE_KEYS]; /* The ops_type of each key; OPS_TYPE_COUNT if absent. */
  const ops_pending_check *pending;  /* NULL when there are none. */
  ops_export *exports;
  int export_count;
  bool has_scanned; /* A `sorted` or an `index_into` made the outcome depend on an input's data. */

  /* The rest is the rules' own. */
  bool concrete;  /* No input has an unknown rank, an unknown dimension or a symbol. */
  bool complete;  /* Nor has any output. */
  bool explained; /* The message says all that there is to say about the error. */
  ops_pending_check *last_pending;
  opsi_reader *reader;
  char *floor, *top, *end; /* Room is taken at `top`, and never given back below `floor`. */
  opsi_value attrs[OPS_MAX_ATTRS];
  opsi_value shapes[OPS_MAX_TENSORS];
  opsi_value arena[OPS_ARENA_SIZE / sizeof(opsi_value)];
};

/* Checks the call and runs the rules. Of the call it writes only `message`, and of the outputs it
 * reads only each `count`. Inputs on a device are read through `reader`, and without one their
 * values are unknown.
 *
 * The results below are there after OPS_OK and, for inference, after OPS_UNKNOWN. After
 * OPS_MORE_SCRATCH, run it again with a larger `scratch`: that is used in place of the frame's own
 * OPS_ARENA_SIZE bytes when it is the larger. */
ops_status ops_frame_run_reading(ops_frame *frame, const ops_signature *signature, ops_call *call,
                                 ops_purpose purpose, opsi_reader *reader);

static inline ops_status ops_frame_run(ops_frame *frame, const ops_signature *signature,
                                       ops_call *call, ops_purpose purpose) {
  return ops_frame_run_reading(frame, signature, call, purpose, NULL);
}

/* Writes the outputs' dtypes, ranks, shapes and variadic counts, and `aligned`, into the call.
 * It gives OPS_OK, OPS_MORE_OUTPUTS, or an error for a null pointer. */
ops_status ops_frame_store(ops_frame *frame);

/* All of inference: the two above, on a frame of its own. */
ops_status ops_run_inference(const ops_signature *signature, ops_call *call);

/* Whether `data` may be read here. A device of zeros counts as the CPU. */
static inline bool ops_is_on_host(const ops_tensor *tensor) {
  return tensor->device.type == OPS_CPU || tensor->device.type == 0;
}

/* The dtype of any of the signature's inputs or outputs. */
static inline ops_type ops_frame_type(const ops_frame *frame, const ops_tensor_spec *tensor) {
  return tensor->key < 0 ? tensor->type : (ops_type)frame->types[tensor->key];
}

/* Whether an output is required or asked for. Outputs are numbered from 0. */
static inline bool ops_frame_wants(const ops_frame *frame, int output) {
  return !(frame->signature->outputs[output].flags & OPS_OPTIONAL) ||
         (output < frame->call->output_count && frame->call->outputs[output].count > 0);
}

/* How many tensors an output has: 0 if it is not wanted, -1 if that is not known yet. */
static inline int64_t ops_frame_output_count(const ops_frame *frame, int output) {
  if (!ops_frame_wants(frame, output))
    return 0;
  bool variadic = frame->signature->outputs[output].flags & OPS_VARIADIC;
  return variadic ? opsi_count(frame->shapes[output]) : 1;
}

/* Writes the dimensions of one tensor of an output, at most OPS_MAX_RANK, and returns its rank.
 * Their product may still overflow. */
int32_t ops_frame_output_shape(const ops_frame *frame, int output, int64_t part, int64_t *dims);

/* Writes the message of a check that failed, and returns its status. `position` is the row-major
 * number of the value at fault: for `sorted`, the one that is less than the one before it.
 * `value` is that value, and is shown for `index_into` only. */
ops_status ops_frame_check_failed(ops_frame *frame, const ops_pending_check *check,
                                  int64_t position, int64_t value);

#ifdef __cplusplus
}
#endif

#endif
