/* Checks `sorted` and `index_into` on the device. Kernels rely on them for memory safety. */
#include "cuda/copy.cuh"
#include "cuda/describe.h"
#include "cuda/grid.cuh"

/* The position of the first value at fault, all ones if there is none, and that value. */
struct ops_finding {
  unsigned long long position;
  i64 value;
};

/* Values of any real type. An integer is read as an i64, and a float as its bits. */
struct ops_scanned {
  const void *data;
  ops_type type;
  ops_dims shape, strides;

  __device__ i64 whole(i64 position) const {
    const i64 at = ops_spread(position, &shape, &strides);
    switch (type) {
#define CASE(T)                                                                                    \
  case OPS_TYPE_##T:                                                                               \
    return (i64)ops_load_anywhere<T>(data, at);
      CASE(b8)
      CASE(i8)
      CASE(i16)
    CASE(i32)
    CASE(u8) CASE(u16) CASE(u32) CASE(f16) CASE(bf16)
#undef CASE
        case OPS_TYPE_f32:
      return ops_load_anywhere<u32>(data, at);
      default : return ops_load_anywhere<i64>(data, at);
    }
  }

  __device__ bool is_less(i64 a, i64 b) const {
    switch (type) {
    case OPS_TYPE_f16:
      return ops_widen_f16((f16)a) < ops_widen_f16((f16)b);
    case OPS_TYPE_bf16:
      return ops_widen_bf16((bf16)a) < ops_widen_bf16((bf16)b);
    case OPS_TYPE_f32:
      return ops_from_bits_f32((u32)a) < ops_from_bits_f32((u32)b);
    case OPS_TYPE_f64:
      return ops_from_bits_f64((u64)a) < ops_from_bits_f64((u64)b);
    default:
      return type == OPS_TYPE_u64 ? (u64)a < (u64)b : a < b;
    }
  }
};

static ops_status check(ops_kernel *kernel, const ops_pending_check *pending,
                        ops_finding *finding) {
  const ops_tensor &tensor = kernel->frame->call->inputs[pending->input].tensors[pending->part];
  ops_view view;
  ops_describe(&tensor, &view);
  ops_scanned values = {view.data, view.type, {view.ndim, {}}, {view.ndim, {}}};
  memcpy(values.shape.at, view.shape, sizeof view.shape);
  memcpy(values.strides.at, view.strides, sizeof view.strides);

  const bool sorted = pending->sorted;
  const i64 limit = pending->limit;
  const auto search = [=] __device__(ops_team &, i64 at) {
    const i64 value = values.whole(at);
    if (sorted ? at > 0 && values.is_less(value, values.whole(at - 1))
               : !ops_in_range(value, limit))
      atomicMin(&finding->position, (unsigned long long)at);
  };
  ops_finding found;
  OPS_TRY(ops_checked(kernel, cudaMemsetAsync(finding, 0xff, sizeof found, kernel->stream)));
  OPS_TRY(ops_spawn(kernel, ops_grid_for(view.size, 1, 0), search));
  OPS_TRY(ops_fetch(kernel, &found, finding, sizeof found));
  if (found.position == ~0ull)
    return OPS_OK;

  const i64 position = (i64)found.position;
  const auto look = [=] __device__(ops_team &, i64) { finding->value = values.whole(position); };
  OPS_TRY(ops_spawn(kernel, ops_grid_for(1, 1, 0), look));
  OPS_TRY(ops_fetch(kernel, &found, finding, sizeof found));
  kernel->frame->status = OPS_OK; /* This check came before any rule that failed. */
  return kernel->status = ops_frame_check_failed(kernel->frame, pending, position, found.value);
}

ops_status ops_check_pending(ops_kernel *kernel) {
  ops_memory finding(kernel);
  for (const ops_pending_check *each = kernel->frame->pending; each; each = each->next) {
    OPS_TRY(finding.reserve(1, sizeof(ops_finding)));
    OPS_TRY(check(kernel, each, (ops_finding *)finding.data));
  }
  return kernel->status;
}
