#include "cpu/replay.h"

#include "cpu/scope.h"
#include "cpu/settings.h"

static bool copy_exports(ops_replay *replay, const ops_frame *frame) {
  int64_t used = 0;
  for (int n = 0; n < frame->export_count; n++) {
    ops_export *copy = &replay->exports[n];
    *copy = frame->exports[n];
    size_t size = (size_t)copy->count * sizeof(int64_t);
    if (copy->count > OPS_REPLAY_ITEMS - used)
      return false;
    if (copy->integers)
      copy->integers = memcpy(replay->integers + used, copy->integers, size);
    if (copy->reals)
      copy->reals = memcpy(replay->reals + used, copy->reals, size);
    used += copy->count;
  }
  return true;
}

void ops_record(ops_replay *replay, const ops_launch *launch) {
  const ops_frame *frame = launch->frame;
  int declared = frame->signature->input_count + frame->signature->output_count;
  replay->run = NULL;
  if (frame->has_scanned || launch->copy_count || declared > OPS_REPLAY_TENSORS ||
      launch->view_count > OPS_REPLAY_TENSORS || frame->export_count > OPS_REPLAY_EXPORTS ||
      !copy_exports(replay, frame))
    return;
  memcpy(replay->first, launch->first, (size_t)(declared + 1) * sizeof *launch->first);
  memcpy(replay->views, launch->views, (size_t)launch->view_count * sizeof *launch->views);
  replay->run = launch->variant->run;
}

ops_status ops_repeat(const ops_replay *replay) {
  /* As if an error were recorded already, so that none looks for the frame. */
  ops_run run = {NULL, ops_routines_for(ops_cpu_isa()), OPS_VALUE_ERROR};
  ops_stack_room room;
  ops_kernel kernel;
  ops_open_kernel(&kernel, &run, &room, replay->views, replay->first, replay->exports);
  ops_status status = replay->run(&kernel);
  ops_close_scope(&kernel);
  return status;
}
