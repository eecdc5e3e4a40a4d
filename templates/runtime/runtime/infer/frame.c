/* Runs an op's rules on a call. */
#include "infer/frame.h"

#include "infer/arguments.h"
#include "infer/message.h"

static void begin(ops_frame *f, const ops_signature *signature, ops_call *call,
                  ops_purpose purpose) {
  f->signature = signature;
  f->call = call;
  f->purpose = purpose;
  f->status = OPS_OK;
  f->pending = NULL;
  f->has_scanned = false;
  f->exports = NULL;
  f->export_count = 0;
  f->concrete = f->complete = true;
  f->explained = false;
  f->top = (char *)f->arena;
  f->end = f->top + sizeof f->arena;
  if (call->scratch && call->scratch_size > sizeof f->arena) {
    f->top = (char *)call->scratch + (0 - (uintptr_t)call->scratch) % sizeof(int64_t);
    f->end = (char *)call->scratch + call->scratch_size;
  }
  f->floor = f->top;
  call->message[0] = '\0';
}

ops_status ops_frame_run_reading(ops_frame *frame, const ops_signature *signature, ops_call *call,
                                 ops_purpose purpose, opsi_reader *reader) {
  if (!call)
    return frame->status = OPS_VALUE_ERROR;
  begin(frame, signature, call, purpose);
  frame->reader = reader;
  if (!opsi_check_counts(frame) || !opsi_check_dtypes(frame))
    return frame->status;
  if ((signature->attr_count > 0 || call->attr_count > 0) &&
      !(opsi_check_attrs(frame) && opsi_check_attr_dtypes(frame)))
    return frame->status;
  if (!opsi_check_layouts(frame))
    return frame->status;
  signature->rules(frame);
  if (frame->status == OPS_VALUE_ERROR && !frame->explained)
    opsi_say_arguments(frame);
  if (!frame->complete && purpose == OPS_FOR_KERNEL)
    opsi_fail(frame, OPS_VALUE_ERROR, "the outputs' shapes need values that are not on the host",
              NULL);
  return frame->status == OPS_OK && !frame->complete ? OPS_UNKNOWN : frame->status;
}

ops_status ops_run_inference(const ops_signature *signature, ops_call *call) {
  ops_frame frame;
  ops_status status = ops_frame_run(&frame, signature, call, OPS_FOR_INFERENCE);
  if (status != OPS_OK && status != OPS_UNKNOWN)
    return status;
  return ops_frame_store(&frame) == OPS_OK ? status : frame.status;
}
