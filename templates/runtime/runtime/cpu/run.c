/* One call of a CPU kernel, from its shape rules to its results. */
#include "cpu/replay.h"
#include "cpu/scope.h"
#include "cpu/settings.h"
#include "kernel/launch.h"
#include "kernel/message.h"

#include <stdlib.h>

#define VIEWS_ON_STACK 16

static size_t bytes_of(const ops_view *view) {
  return (size_t)view->size * ops_size_of(view->type);
}

/* Turns `view` into a dense stand-in for view `index` of the launch. */
static ops_status stand_in(ops_kernel *kernel, const ops_launch *launch, int64_t index,
                           ops_view *view) {
  if (launch->placements[index].is_widened)
    view->type = OPS_TYPE_f32;
  void *data = ops_buffer_take(bytes_of(view));
  if (!data)
    return ops_fail(kernel, OPS_MEMORY_ERROR, "could not allocate {} bytes for a dense copy",
                    (int64_t)bytes_of(view), 0);
  view->data = data;
  ops_set_dense_strides(view);
  bool is_input = launch->placements[index].number < launch->frame->signature->input_count;
  return is_input ? ops_copy(kernel, view, &launch->views[index]) : OPS_OK;
}

static ops_status run_on_copies(ops_kernel *kernel, const ops_launch *launch) {
  ops_view *views = ops_reserve(kernel, 0, launch->view_count, sizeof *views);
  if (!views)
    return OPS_MEMORY_ERROR;
  memcpy(views, launch->views, (size_t)launch->view_count * sizeof *views);
  ops_kernel inner;
  ops_open_scope(&inner, kernel);
  inner.views = views;

  ops_status status = OPS_OK;
  for (int64_t i = 0; i < launch->view_count && status == OPS_OK; i++)
    if (launch->placements[i].needs_copy)
      status = stand_in(&inner, launch, i, &views[i]);
  if (status == OPS_OK)
    status = launch->variant->run(&inner);
  for (int64_t i = 0; i < launch->view_count; i++) {
    if (views[i].data == launch->views[i].data)
      continue;
    if (status == OPS_OK && launch->placements[i].is_written)
      status = ops_copy(&inner, &launch->views[i], &views[i]);
    ops_buffer_give(views[i].data, bytes_of(&views[i]));
  }
  ops_close_scope(&inner);
  return status;
}

static void weigh_tensors(ops_kernel *kernel, const ops_launch *launch) {
  enum { CACHED_BYTES = 8 << 20 };
  for (int64_t i = 0; i < launch->view_count; i++) {
    int64_t bytes = (int64_t)bytes_of(&launch->views[i]);
    kernel->reads_memory |= bytes >= CACHED_BYTES;
    kernel->streams |= bytes >= OPS_STREAM_BYTES && launch->placements[i].is_written;
  }
}

static ops_status run_launch(ops_launch *launch, ops_isa isa) {
  OPS_TRY(ops_launch_bind(launch, OPS_CPU));
  OPS_TRY(ops_launch_plan_copies(launch));

  ops_run run = {launch->frame, ops_routines_for(isa), OPS_OK};
  ops_stack_room room;
  ops_kernel kernel;
  ops_open_kernel(&kernel, &run, &room, launch->views, launch->first, launch->frame->exports);
  weigh_tensors(&kernel, launch);
  if (launch->frame->call->replay)
    ops_record(launch->frame->call->replay, launch);

  ops_status status =
      launch->copy_count ? run_on_copies(&kernel, launch) : launch->variant->run(&kernel);
  ops_close_scope(&kernel);
  if (status == OPS_OK)
    return OPS_OK;
  /* Threads may have failed in different ways; the status must be that of the message. */
  ops_fail(&kernel, status, "the kernel failed", 0, 0);
  return (ops_status)atomic_load(&run.status);
}

static ops_status run_frame(ops_frame *frame, const ops_variants *const per_isa[]) {
  ops_isa isa = ops_cpu_isa();
  if (isa == OPS_ISA_COUNT || !per_isa[isa])
    return ops_refuse(frame, OPS_DEVICE_ERROR, "no kernel was built that may run on this CPU");
  ops_launch launch;
  OPS_TRY(ops_launch_begin(&launch, frame, per_isa[isa]));

  ops_view views[VIEWS_ON_STACK];
  ops_placement placements[VIEWS_ON_STACK];
  bool fits = launch.view_count <= VIEWS_ON_STACK;
  launch.views = fits ? views : calloc((size_t)launch.view_count, sizeof *views);
  launch.placements = fits ? placements : calloc((size_t)launch.view_count, sizeof *placements);
  ops_status status = launch.views && launch.placements
                          ? run_launch(&launch, isa)
                          : ops_refuse(frame, OPS_MEMORY_ERROR, "there are too many tensors");
  if (!fits) {
    free(launch.views);
    free(launch.placements);
  }
  return status;
}

/* Lends the call ever more scratch, until its rules fit. */
static ops_status run_with_scratch(ops_frame *frame, const ops_variants *const per_isa[]) {
  ops_call *call = frame->call;
  void *own = call->scratch;
  size_t own_size = call->scratch_size, size = ops_maximum(u64, own ? own_size : 0, OPS_ARENA_SIZE);
  ops_status status = OPS_MORE_SCRATCH;
  while (status == OPS_MORE_SCRATCH) {
    size = (size_t)ops_minimum(u64, size, SIZE_MAX / 8) * 8;
    call->scratch_size = size;
    call->scratch = ops_buffer_take(size);
    status = call->scratch
                 ? ops_frame_run(frame, frame->signature, call, OPS_FOR_KERNEL)
                 : ops_refuse(frame, OPS_MEMORY_ERROR, "its shape rules ran out of memory");
    if (status == OPS_OK)
      status = run_frame(frame, per_isa);
    ops_buffer_give(call->scratch, size);
  }
  call->scratch = own;
  call->scratch_size = own_size;
  return status;
}

ops_status ops_cpu_run(const ops_signature *signature, const ops_variants *const per_isa[],
                       ops_call *call) {
  ops_frame frame;
  ops_status status = ops_frame_run(&frame, signature, call, OPS_FOR_KERNEL);
  if (status == OPS_MORE_SCRATCH)
    return run_with_scratch(&frame, per_isa);
  return status == OPS_OK ? run_frame(&frame, per_isa) : status;
}
