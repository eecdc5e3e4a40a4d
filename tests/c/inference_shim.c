/* Gives the tests, through ctypes, what the inference headers keep inline or on the stack. */
#include "infer/rules.h"

static ops_frame frame;

ops_status shim_run_for_kernel(const ops_signature *signature, ops_call *call) {
  return ops_frame_run(&frame, signature, call, OPS_FOR_KERNEL);
}

ops_frame *shim_frame(void) { return &frame; }
const ops_export *shim_export(int number) { return &frame.exports[number]; }
const ops_pending_check *shim_pending(void) { return frame.pending; }
ops_status shim_status(void) { return frame.status; }
int64_t shim_count(opsi_value value) { return opsi_count(value); }
opsi_value shim_item(opsi_value tuple, int64_t index) { return opsi_item(tuple, index); }

static void no_rules(ops_frame *f) { (void)f; }

/* A clean frame, for calling one primitive. */
ops_frame *shim_begin(ops_call *call) {
  static const ops_dtype_row row;
  static const ops_signature nothing = {
      .name = "Op", .rows = &row, .row_count = 1, .rules = no_rules};
  ops_frame_run(&frame, &nothing, call, OPS_FOR_INFERENCE);
  return &frame;
}

opsi_value shim_pack(ops_frame *f, int64_t count, const opsi_value *items) {
  return opsi_pack(f, count, items);
}

opsi_value shim_negate(ops_frame *f, opsi_value a) { return opsi_negate(f, a); }

opsi_value shim_at(ops_frame *f, opsi_value tuple, opsi_value index) {
  return opsi_at(f, tuple, index);
}

opsi_value shim_part(ops_frame *f, opsi_value tuple, opsi_value start, opsi_value stop,
                     opsi_value step) {
  return opsi_part(f, tuple, start, stop, step);
}

opsi_value shim_select(ops_frame *f, opsi_value condition, opsi_value a, opsi_value b) {
  return opsi_select(f, condition, a, b);
}
