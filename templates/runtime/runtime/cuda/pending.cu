#include "cuda/pending.cuh"

#include "cuda/copy.cuh"
#include "cuda/describe.h"
#include "cuda/grid.cuh"
#include "cuda/sweep.cuh"
#include "cuda/traits.cuh"

/* A finding is the least position at fault, and the value there. No atomic is that wide, so each of
 * three words has the position, inverted, above a third of the value, and the greatest wins. */
enum { THIRD = 22 };
static constexpr u64 THIRD_MASK = ((u64)1 << THIRD) - 1;

static __device__ __attribute__((noinline)) void record_finding(const ops_watcher &watcher,
                                                                const ops_pending_check &check,
                                                                i64 position, i64 value) {
  if (ops_claim_fault(watcher, check.sorted ? OPS_VALUE_ERROR : OPS_INDEX_ERROR))
    watcher.fault->check = check;
  for (int word = 0; word < 3; word++)
    atomicMax(
        &watcher.fault->finding[word],
        (unsigned long long)(~(u64)position << THIRD | ((u64)value >> word * THIRD & THIRD_MASK)));
}

ops_status ops_report_finding(ops_frame *frame, const ops_fault &fault) {
  u64 value = 0;
  for (int word = 0; word < 3; word++)
    value |= (fault.finding[word] & THIRD_MASK) << word * THIRD;
  frame->status = OPS_OK; /* This check came before any rule that failed. */
  return ops_frame_check_failed(frame, &fault.check, (i64)(~fault.finding[0] >> THIRD), (i64)value);
}

namespace {

template <ops_type Type> struct search {
  using traits = ops_traits<Type>;
  const void *data;
  ops_axes<1> axes;
  ops_pending_check check;

  __device__ typename traits::sum value(i64 position) const {
    return traits::widen(
        ops_load_anywhere<typename traits::stored>(data, axes.locate(position).of[0]));
  }

  __device__ void operator()(ops_team &team, i64 at) const {
    const auto item = value(at);
    if (check.sorted ? at > 0 && item < value(at - 1) : !ops_in_range((i64)item, check.limit))
      record_finding(team.watcher, check, at, (i64)item);
  }
};

} // namespace

static ops_status check(ops_kernel *kernel, const ops_pending_check &pending) {
  ops_view view;
  ops_describe(&kernel->frame->call->inputs[pending.input].tensors[pending.part], &view);
  ops_axes<1> axes;
  for (i64 d = view.ndim - 1; d >= 0; d--)
    axes.add(view.shape[d], &view.strides[d]);
  axes.finish();
  OPS_TRY(ops_watch(kernel, true));
  return ops_with_type(view.type, [&]<ops_type Type>() {
    if constexpr (std::is_arithmetic_v<typename ops_traits<Type>::sum>)
      return ops_spawn(kernel, ops_grid_for(view.size), search<Type>{view.data, axes, pending});
    else
      return OPS_TYPE_ERROR;
  });
}

ops_status ops_check_pending(ops_kernel *kernel) {
  for (const ops_pending_check *each = kernel->frame->pending; each; each = each->next)
    OPS_TRY(check(kernel, *each));
  return kernel->status;
}
