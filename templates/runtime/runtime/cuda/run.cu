/* One call of a CUDA kernel, from its shape rules to its results. */
#include "cuda/copy.cuh"
#include "cuda/describe.h"
#include "cuda/entry.h"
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
  int current = 0;
  OPS_TRY(ops_checked(kernel, cudaGetDevice(&current)));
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

/* Points the tensor at a dense host copy. One that is malformed is left for the rules to refuse. */
static ops_status bring_to_host(ops_kernel *kernel, ops_tensor *tensor) {
  ops_view from;
  if (!ops_describe(tensor, &from))
    return OPS_OK;
  const i64 count = from.size;
  const size_t item_size = ops_size_of(from.type);
  ops_view dense = from;
  ops_memory staged(kernel);
  if (!ops_is_dense(&from)) {
    OPS_TRY(staged.reserve(count, item_size));
    dense.data = staged.data;
    ops_set_dense_strides(&dense);
    OPS_TRY(ops_copy(kernel, dense, from));
  }
  void *values = ops_keep_on_host(kernel, count, item_size);
  if (values && count > 0)
    ops_fetch(kernel, values, dense.data, (size_t)count * item_size);
  *tensor = {values, {OPS_CPU, 0}, tensor->ndim, tensor->dtype, tensor->shape, nullptr, 0};
  return kernel->status;
}

static ops_status bring_values(ops_kernel *kernel, ops_call *call) {
  const ops_signature *signature = kernel->frame->signature;
  if (!call->inputs || call->input_count < 0 || call->input_count > signature->input_count)
    return OPS_OK;
  OPS_TRY(check_devices(kernel, call->inputs, call->input_count, 0));
  for (int n = 0; n < call->input_count; n++) {
    const i64 count = count_of(call->inputs[n]);
    if (!(signature->inputs[n].flags & OPS_VALUE_DEPENDENT) || count == 0)
      continue;
    ops_arg *inputs = keep_copy(kernel, call->inputs, call->input_count);
    ops_tensor *tensors = keep_copy(kernel, call->inputs[n].tensors, count);
    OPS_TRY(kernel->status);
    inputs[n].tensors = tensors;
    call->inputs = inputs;
    for (i64 part = 0; part < count; part++)
      OPS_TRY(bring_to_host(kernel, &tensors[part]));
  }
  return OPS_OK;
}

/* The rules see host copies of the values that they read, and get ever more scratch till they fit.
 */
static ops_status run_rules(ops_kernel *kernel, ops_call *call) {
  ops_frame *frame = kernel->frame;
  ops_call seen = *call;
  OPS_TRY(bring_values(kernel, &seen));
  ops_status status;
  i64 size = ops_maximum(i64, seen.scratch ? (i64)seen.scratch_size : 0, OPS_ARENA_SIZE);
  do {
    status = ops_frame_run(frame, frame->signature, &seen, OPS_FOR_KERNEL);
    frame->call = call;
    if (status == OPS_MORE_SCRATCH) {
      size = ops_size_times(size, 8);
      seen.scratch = ops_keep_on_host(kernel, size, 1);
      seen.scratch_size = (size_t)size;
      OPS_TRY(kernel->status);
    }
  } while (status == OPS_MORE_SCRATCH);
  strcpy(call->message, seen.message);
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

static ops_status run_call(ops_kernel *kernel, const ops_variants *variants, ops_call *call) {
  OPS_TRY(run_rules(kernel, call));
  ops_launch launch;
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
  const ops_status status = run_call(&kernel, variants, call);
  if (kernel.status == OPS_OK)
    kernel.status = status;
  return ops_finish(&kernel);
}
