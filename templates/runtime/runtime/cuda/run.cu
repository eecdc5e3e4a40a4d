/* One call of a CUDA kernel, from its shape rules to its results. */
#include "cuda/copy.cuh"
#include "cuda/entry.h"
#include "cuda/pending.cuh"
#include "cuda/values.cuh"
#include "kernel/launch.h"
#include "kernel/message.h"

template <class T> static T *keep_copy(ops_kernel *kernel, const T *items, i64 count) {
  T *copy = (T *)ops_keep_on_host(kernel, count, sizeof(T));
  if (copy && items)
    memcpy(copy, items, (size_t)count * sizeof(T));
  return copy;
}

static i64 count_of(const ops_arg &arg) { return arg.tensors && arg.count > 0 ? arg.count : 0; }

/* Comes before anything reads the tensors. */
static ops_status check_devices(ops_kernel *kernel, const ops_arg *args, int count, int first) {
  const int current = kernel->device;
  for (int n = 0; n < count; n++) {
    for (i64 part = 0; part < count_of(args[n]); part++) {
      const ops_device device = args[n].tensors[part].device;
      if (device.type != OPS_CUDA || device.id != current)
        return ops_refuse(kernel->frame, OPS_DEVICE_ERROR,
                          "%s must be on CUDA device %d, got device type %d, number %d",
                          ops_tensor_phrase(kernel->frame->signature, first + n, part).text,
                          current, device.type, device.id);
    }
  }
  return OPS_OK;
}

static ops_status offer_values(ops_kernel *kernel, const ops_call *call,
                               ops_device_reader &reader) {
  const ops_signature *signature = kernel->frame->signature;
  if (!call->inputs || call->input_count < 0 || call->input_count > signature->input_count)
    return OPS_OK;
  OPS_TRY(check_devices(kernel, call->inputs, call->input_count, 0));
  for (int n = 0; n < call->input_count; n++)
    if (signature->inputs[n].flags & OPS_VALUE_DEPENDENT)
      for (i64 part = 0; part < count_of(call->inputs[n]); part++)
        reader.offer(call->inputs[n].tensors[part]);
  return kernel->status;
}

/* The rules get ever more scratch till they fit. */
static ops_status run_rules(ops_kernel *kernel, ops_call *call, ops_device_reader &reader) {
  ops_frame *frame = kernel->frame;
  OPS_TRY(offer_values(kernel, call, reader));
  ops_call seen = *call;
  ops_status status;
  i64 size = ops_maximum(i64, seen.scratch ? (i64)seen.scratch_size : 0, OPS_ARENA_SIZE);
  do {
    status = ops_frame_run_reading(frame, frame->signature, &seen, OPS_FOR_KERNEL, &reader);
    frame->call = call;
    strcpy(call->message, kernel->status == OPS_OK ? seen.message : reader.message);
    if (status == OPS_MORE_SCRATCH) {
      size = ops_size_times(size, 8);
      seen.scratch = ops_keep_on_host(kernel, size, 1);
      seen.scratch_size = (size_t)size;
    }
    OPS_TRY(kernel->status);
  } while (status == OPS_MORE_SCRATCH);
  kernel->has_fetched = false; /* The rules pass on what they read as exports. */
  OPS_TRY(ops_check_pending(kernel));
  return status;
}

/* Turns `view` into a dense stand-in for view `index` of the launch. */
static ops_status stand_in(ops_kernel *kernel, const ops_launch &launch, i64 index,
                           ops_view *view) {
  if (launch.placements[index].is_widened)
    view->type = OPS_TYPE_f32;
  view->data = ops_keep_on_device(kernel, view->size, ops_size_of(view->type));
  ops_set_dense_strides(view);
  const bool is_input = launch.placements[index].number < launch.frame->signature->input_count;
  return is_input ? ops_copy(kernel, *view, launch.views[index]) : kernel->status;
}

static ops_status run_launch(ops_kernel *kernel, const ops_launch &launch) {
  ops_view *views = launch.views;
  if (launch.copy_count)
    views = keep_copy(kernel, views, launch.view_count);
  OPS_TRY(kernel->status);
  kernel->views = views;
  kernel->first = launch.first;
  kernel->exports = launch.frame->exports;
  for (i64 i = 0; i < launch.view_count; i++)
    if (launch.placements[i].needs_copy)
      OPS_TRY(stand_in(kernel, launch, i, &views[i]));
  OPS_TRY(launch.variant->run(kernel));
  for (i64 i = 0; i < launch.view_count; i++)
    if (launch.placements[i].needs_copy && launch.placements[i].is_written)
      OPS_TRY(ops_copy(kernel, launch.views[i], views[i]));
  return OPS_OK;
}

static ops_status run_call(ops_kernel *kernel, const ops_variants *variants, ops_call *call,
                           ops_launch &launch) {
  OPS_TRY(ops_checked(kernel, cudaGetDevice(&kernel->device)));
  if (call->status_word)
    OPS_TRY(ops_zero(kernel, call->status_word, 1, OPS_STATUS_WORD_SIZE));
  ops_device_reader reader(kernel);
  OPS_TRY(run_rules(kernel, call, reader));
  OPS_TRY(ops_launch_begin(&launch, kernel->frame, variants));
  launch.views = keep_copy<ops_view>(kernel, nullptr, launch.view_count);
  launch.placements = keep_copy<ops_placement>(kernel, nullptr, launch.view_count);
  OPS_TRY(kernel->status);
  OPS_TRY(ops_launch_bind(&launch, OPS_CUDA));
  const ops_signature *signature = kernel->frame->signature;
  OPS_TRY(check_devices(kernel, call->outputs, call->output_count, signature->input_count));
  OPS_TRY(ops_launch_plan_copies(&launch));
  return run_launch(kernel, launch);
}

ops_status ops_cuda_run(const ops_signature *signature, const ops_variants *variants,
                        ops_call *call, void *stream) {
  if (!call)
    return OPS_VALUE_ERROR;
  ops_frame frame;
  frame.signature = signature;
  frame.call = call;
  ops_kernel kernel = {};
  kernel.frame = &frame;
  kernel.stream = (cudaStream_t)stream;
  kernel.watcher = {(ops_fault *)call->status_word, nullptr, signature, 0};
  ops_launch launch;
  kernel.launch = &launch;
  const ops_status status = run_call(&kernel, variants, call, launch);
  if (kernel.status == OPS_OK)
    kernel.status = status;
  ops_end_watch(&kernel);
  ops_free_blocks(&kernel);
  return kernel.status;
}
