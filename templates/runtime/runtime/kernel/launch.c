#include "kernel/launch.h"

#include "kernel/message.h"

const ops_view ops_absent_view = {0};

/* What an empty tensor without data points to, so that only an absent one has NULL. */
static _Alignas(64) char nothing[64];

static ops_type stand_in_for(ops_type type) {
  static const uint8_t by_size[] = {[1] = OPS_TYPE_u8,
                                    [2] = OPS_TYPE_u16,
                                    [4] = OPS_TYPE_u32,
                                    [8] = OPS_TYPE_u64,
                                    [16] = OPS_TYPE_c128};
  return (ops_type)by_size[ops_size_of(type)];
}

static const ops_variant *choose_variant(const ops_frame *frame, const ops_variants *variants) {
  int keys = frame->signature->key_count;
  uint8_t wanted[OPS_MAX_DTYPE_KEYS];
  for (int k = 0; k < keys; k++) {
    ops_type type = (ops_type)frame->types[k];
    bool by_size = (variants->by_size >> k & 1) && type != OPS_TYPE_COUNT;
    wanted[k] = (uint8_t)(by_size ? stand_in_for(type) : type);
  }
  for (const ops_variant *each = variants->each; each < variants->each + variants->count; each++) {
    int k = 0;
    while (k < keys && (each->types[k] == wanted[k] || each->types[k] == OPS_TYPE_ANY ||
                        wanted[k] == OPS_TYPE_COUNT))
      k++;
    if (k == keys)
      return each;
  }
  return variants->others ? choose_variant(frame, variants->others) : NULL;
}

OPS_INLINE ops_status check_output_count(const ops_frame *frame, int output, int64_t expected) {
  const ops_call *call = frame->call;
  const ops_arg *arg = call->outputs && output < call->output_count ? &call->outputs[output] : NULL;
  int64_t given = arg && arg->tensors ? arg->count : 0;
  if (given == expected)
    return OPS_OK;
  const ops_tensor_spec *spec = &frame->signature->outputs[output];
  return ops_refuse(frame, spec->flags & OPS_VARIADIC ? OPS_VALUE_ERROR : OPS_TYPE_ERROR,
                    "output '%s' must be %lld tensor%s, got %lld", spec->name, (long long)expected,
                    expected == 1 ? "" : "s", (long long)given);
}

ops_status ops_launch_begin(ops_launch *launch, ops_frame *frame, const ops_variants *variants) {
  const ops_signature *signature = frame->signature;
  const ops_call *call = frame->call;
  launch->frame = frame;
  launch->variants = variants;
  launch->variant = choose_variant(frame, variants);
  if (!launch->variant)
    return ops_refuse(frame, OPS_TYPE_ERROR, "there is no kernel for these dtypes");
  if (call->provide_outputs)
    OPS_TRY(ops_frame_store(frame));

  int64_t *first = launch->first;
  *first = 0;
  for (int i = 0; i < signature->input_count; i++, first++)
    first[1] = first[0] + (i < call->input_count ? call->inputs[i].count : 0);
  for (int i = 0; i < signature->output_count; i++, first++) {
    int64_t count = ops_frame_output_count(frame, i);
    OPS_TRY(check_output_count(frame, i, count));
    first[1] = first[0] + count;
  }
  launch->view_count = *first;
  return OPS_OK;
}

__attribute__((cold)) static ops_phrase name_of(const ops_launch *launch, int64_t index) {
  int number = launch->placements[index].number;
  return ops_tensor_phrase(launch->frame->signature, number, index - launch->first[number]);
}

/* Fills in the size of a view that has its type and shape. */
OPS_INLINE ops_status measure(ops_launch *launch, int64_t index, ops_status if_too_large) {
  ops_view *view = &launch->views[index];
  int64_t size = 1;
  for (int64_t d = 0; d < view->ndim; d++)
    size = ops_size_times(size, view->shape[d]);
  view->size = size;
  if (ops_size_times(size, (int64_t)ops_size_of(view->type)) < PTRDIFF_MAX)
    return OPS_OK;
  return ops_refuse(launch->frame, if_too_large, "%s of shape %s is too large",
                    name_of(launch, index).text, ops_shape_phrase(view->ndim, view->shape).text);
}

/* Gives a measured view the tensor's memory. */
OPS_INLINE ops_status place(ops_launch *launch, int64_t index, const ops_tensor *tensor,
                            int32_t device_type) {
  ops_view *view = &launch->views[index];
  ops_placement *placement = &launch->placements[index];
  if ((ops_is_on_host(tensor) ? OPS_CPU : tensor->device.type) != device_type)
    return ops_refuse(launch->frame, OPS_DEVICE_ERROR, "%s must be on %s, got device type %d",
                      name_of(launch, index).text,
                      device_type == OPS_CPU ? "the CPU" : "a CUDA device", tensor->device.type);
  if (!tensor->data && view->size > 0)
    return ops_refuse(launch->frame, OPS_VALUE_ERROR, "%s has no data",
                      name_of(launch, index).text);

  uintptr_t address = (uintptr_t)tensor->data + (uintptr_t)tensor->byte_offset;
  view->data = view->size > 0 ? (void *)address : nothing;
  if (tensor->strides)
    for (int64_t d = 0; d < view->ndim; d++)
      view->strides[d] = tensor->strides[d];
  placement->is_dense = !tensor->strides || ops_is_dense(view);
  if (placement->is_dense) {
    ops_set_dense_strides(view);
    uintptr_t bytes = (uintptr_t)view->size * ops_size_of(view->type);
    placement->span = bytes ? (ops_span){address, address + bytes} : (ops_span){0, 0};
  } else {
    placement->span = ops_span_of(view);
  }
  return OPS_OK;
}

static ops_status bind_inputs(ops_launch *launch, int32_t device_type) {
  const ops_frame *frame = launch->frame;
  for (int n = 0; n < frame->signature->input_count; n++) {
    const ops_tensor_spec *spec = &frame->signature->inputs[n];
    for (int64_t index = launch->first[n]; index < launch->first[n + 1]; index++) {
      const ops_tensor *tensor = &frame->call->inputs[n].tensors[index - launch->first[n]];
      ops_view *view = &launch->views[index];
      launch->placements[index].number = n;
      launch->placements[index].is_written = spec->flags & OPS_MUTABLE;
      view->type = ops_frame_type(frame, spec);
      view->ndim = tensor->ndim;
      for (int d = 0; d < tensor->ndim; d++)
        view->shape[d] = tensor->shape[d];
      OPS_TRY(measure(launch, index, OPS_VALUE_ERROR));
      OPS_TRY(place(launch, index, tensor, device_type));
    }
  }
  return OPS_OK;
}

static ops_status describe_outputs(ops_launch *launch) {
  const ops_frame *frame = launch->frame;
  for (int output = 0; output < frame->signature->output_count; output++) {
    int n = frame->signature->input_count + output;
    for (int64_t index = launch->first[n]; index < launch->first[n + 1]; index++) {
      ops_view *view = &launch->views[index];
      launch->placements[index].number = n;
      launch->placements[index].is_written = true;
      view->type = ops_frame_type(frame, &frame->signature->outputs[output]);
      view->ndim = ops_frame_output_shape(frame, output, index - launch->first[n], view->shape);
      OPS_TRY(measure(launch, index, OPS_MEMORY_ERROR));
    }
  }
  return OPS_OK;
}

OPS_INLINE ops_status check_output(const ops_launch *launch, int64_t index,
                                   const ops_tensor *tensor) {
  const ops_view *view = &launch->views[index];
  if (memcmp(&tensor->dtype, &ops_types[view->type].dtype, sizeof(ops_dtype)) != 0) {
    ops_type given = ops_type_of(tensor->dtype);
    return ops_refuse(launch->frame, OPS_TYPE_ERROR, "%s must have dtype %s, got %s",
                      name_of(launch, index).text, ops_types[view->type].name,
                      given == OPS_TYPE_COUNT ? "an unsupported one" : ops_types[given].name);
  }
  bool is_readable =
      tensor->ndim == 0 || (tensor->ndim > 0 && tensor->ndim <= OPS_MAX_RANK && tensor->shape);
  bool matches = is_readable && tensor->ndim == view->ndim;
  for (int64_t d = 0; matches && d < view->ndim; d++)
    matches = tensor->shape[d] == view->shape[d];
  if (matches)
    return OPS_OK;
  return ops_refuse(launch->frame, OPS_VALUE_ERROR, "%s must have shape %s, got %s",
                    name_of(launch, index).text, ops_shape_phrase(view->ndim, view->shape).text,
                    is_readable ? ops_shape_phrase(tensor->ndim, tensor->shape).text
                                : "an invalid one");
}

static bool has_shape_of(const ops_view *view, const ops_view *other) {
  return view->ndim == other->ndim &&
         !memcmp(view->shape, other->shape, (size_t)view->ndim * sizeof *view->shape);
}

/* For one map: an input of the outputs' shape, unless one of those is dense. */
static const ops_tensor *layout_to_follow(const ops_launch *launch) {
  int64_t inputs = launch->first[launch->frame->signature->input_count];
  const ops_tensor *found = NULL;
  if (!launch->variants->in_place || launch->view_count == inputs)
    return NULL;
  for (int64_t index = 0; index < inputs; index++) {
    int n = launch->placements[index].number;
    if (launch->placements[index].is_dense) {
      if (launch->views[index].size == launch->views[inputs].size)
        return NULL;
    } else if (!found && has_shape_of(&launch->views[index], &launch->views[inputs])) {
      found = &launch->frame->call->inputs[n].tensors[index - launch->first[n]];
    }
  }
  return found;
}

static ops_status provide_outputs(const ops_launch *launch) {
  const ops_frame *frame = launch->frame;
  frame->call->like = layout_to_follow(launch);
  frame->call->message[0] = '\0';
  ops_status status = frame->call->provide_outputs(frame->call);
  if (status != OPS_OK && !frame->call->message[0])
    ops_refuse(frame, status, "the outputs could not be allocated");
  return status;
}

ops_status ops_launch_bind(ops_launch *launch, int32_t device_type) {
  const ops_frame *frame = launch->frame;
  OPS_TRY(bind_inputs(launch, device_type));
  OPS_TRY(describe_outputs(launch));
  if (frame->call->provide_outputs)
    OPS_TRY(provide_outputs(launch));
  for (int output = 0; output < frame->signature->output_count; output++) {
    const int64_t *first = &launch->first[frame->signature->input_count + output];
    for (int64_t index = first[0]; index < first[1]; index++) {
      const ops_tensor *tensor = &frame->call->outputs[output].tensors[index - first[0]];
      OPS_TRY(check_output(launch, index, tensor));
      OPS_TRY(place(launch, index, tensor, device_type));
    }
  }
  return OPS_OK;
}

/* Settles what to do about two views whose spans meet, of which the first is written. */
static ops_status separate(ops_launch *launch, int64_t written, int64_t other) {
  const ops_signature *signature = launch->frame->signature;
  const ops_view *a = &launch->views[written], *b = &launch->views[other];
  ops_placement *target = &launch->placements[written], *source = &launch->placements[other];
  if (source->is_written) {
    if (ops_views_overlap(a, b))
      return ops_refuse(launch->frame, OPS_VALUE_ERROR, "%s overlaps %s, and both are written",
                        name_of(launch, other).text, name_of(launch, written).text);
  } else {
    bool is_output = target->number >= signature->input_count;
    source->needs_copy |= !(launch->variants->in_place && is_output && ops_is_same_view(a, b));
  }
  return OPS_OK;
}

ops_status ops_launch_plan_copies(ops_launch *launch) {
  ops_placement *placements = launch->placements;
  for (int64_t i = 0; i < launch->view_count; i++) {
    const ops_view *view = &launch->views[i];
    bool may_stride = launch->variants->strided >> placements[i].number & 1;
    placements[i].is_widened = (view->type == OPS_TYPE_f16 || view->type == OPS_TYPE_bf16) &&
                               (launch->variants->widened >> placements[i].number & 1);
    placements[i].needs_copy = !ops_is_aligned(view) || !(placements[i].is_dense || may_stride) ||
                               placements[i].is_widened;
  }
  for (int64_t i = 0; i < launch->view_count; i++) {
    if (!placements[i].is_written)
      continue;
    if (!placements[i].is_dense && ops_overlaps_itself(&launch->views[i]))
      return ops_refuse(launch->frame, OPS_VALUE_ERROR,
                        "%s is written, so its elements must not share memory",
                        name_of(launch, i).text);
    for (int64_t j = 0; j < launch->view_count; j++)
      if (ops_spans_meet(placements[i].span, placements[j].span) && j != i)
        OPS_TRY(separate(launch, i, j));
  }
  launch->copy_count = 0;
  for (int64_t i = 0; i < launch->view_count; i++)
    launch->copy_count += placements[i].needs_copy;
  return OPS_OK;
}
