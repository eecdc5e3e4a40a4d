/* The header of generated CUDA. A launch captures values by copy, so none of the types here points
 * to host memory that a device would read. */
#ifndef OPS_CUDA_CUH
#define OPS_CUDA_CUH

#include "cuda/map.cuh"
#include "cuda/products.cuh"
#include "cuda/sort.cuh"
#include "kernel/warnings.h"

#ifdef __CUDACC__
#pragma nv_diag_suppress unsigned_compare_with_zero, unsigned_compare_with_negative
#pragma nv_diag_suppress integer_sign_change, code_is_unreachable, loop_not_reachable
#endif

/* The items of a tuple. The first few travel with it, and a long one has a copy on each side. */
template <class Item> struct ops_items {
  Item head[OPS_MAX_RANK];
  const Item *on_host, *on_device;

  OPS_ANYWHERE Item operator[](i64 index) const {
#ifdef __CUDA_ARCH__
    const Item *all = on_device;
#elif defined(OPS_EMULATED)
    const Item *all = ops_emulator_is_in_kernel() ? on_device : on_host;
#else
    const Item *all = on_host;
#endif
    return index < OPS_MAX_RANK ? head[index] : all[index];
  }
};

template <class Item> struct ops_tuple {
  i64 count;
  ops_items<Item> at;
};

typedef ops_tuple<i64> ops_ints;
typedef ops_tuple<f64> ops_floats;

template <class Item> OPS_SHARED ops_tuple<Item> ops_short_tuple(i64 count, const Item *items) {
  ops_tuple<Item> tuple = {count, {}};
  for (i64 d = 0; d < count && d < OPS_MAX_RANK; d++)
    tuple.at.head[d] = items[d];
  return tuple;
}

template <class Item>
static ops_tuple<Item> ops_share_tuple(ops_kernel *kernel, i64 count, const Item *items) {
  ops_tuple<Item> tuple = ops_short_tuple(items ? count : 0, items);
  tuple.at.on_host = items;
  if (tuple.count > OPS_MAX_RANK)
    tuple.at.on_device = (const Item *)ops_upload(kernel, items, (size_t)count * sizeof *items);
  return tuple;
}

static inline ops_ints ops_ints_export(ops_kernel *kernel, int number) {
  return ops_share_tuple(kernel, kernel->exports[number].count, kernel->exports[number].integers);
}

static inline ops_floats ops_floats_export(ops_kernel *kernel, int number) {
  return ops_share_tuple(kernel, kernel->exports[number].count, kernel->exports[number].reals);
}

OPS_SHARED ops_ints ops_shape_of(const ops_view &view) {
  return ops_short_tuple(view.ndim, view.shape);
}

/* Moves on through a range, but not past its end, which may be the last i64. */
OPS_SHARED i64 ops_step(i64 at, int by, i64 stop) {
  return at < stop && (u64)stop - (u64)at > (u64)by ? at + by : stop;
}

/* Where the run of equal sorted keys that holds `within` ends. Long runs are crossed in leaps. */
template <class T> static __device__ i64 ops_run_end(const T *keys, i64 within, i64 stop) {
  const T key = keys[within];
  i64 leap = 1;
  for (bool is_growing = true; leap > 0; leap = is_growing ? 2 * leap : leap / 2) {
    if (leap < stop - within && keys[within + leap] == key)
      within += leap;
    else
      is_growing = false;
  }
  return within + 1;
}

/* How many places of a sorted scatter a thread looks through for runs: enough to find one, as a
 * rule, unless that would leave too few threads. */
OPS_SHARED i64 ops_span_length(i64 count) {
  return ops_minimum(i64, ops_maximum(i64, count >> 14, 1), 16);
}

/* The first place from `at` on where a run starts. */
template <class T> static __device__ i64 ops_run_start(const T *keys, i64 at, i64 start, i64 stop) {
  return at == start ? at : ops_run_end(keys, at - 1, stop);
}

/* The tensors of a variadic input or output, for the device to choose among. */
struct ops_parts {
  i64 count;
  const ops_view *on_device;

  __device__ ops_view find(i64 part) const {
    return ops_in_range(part, count) ? on_device[part] : ops_view{};
  }
};

static inline ops_parts ops_share_parts(ops_kernel *kernel, int number) {
  const i64 count = ops_part_count(kernel, number);
  const ops_view *views = kernel->views + kernel->first[number];
  return {count, (const ops_view *)ops_upload(kernel, views, (size_t)count * sizeof *views)};
}

#endif
