/* The threads that share one iteration of a launch. They run the same statements on the same
 * values, except in the loops that they divide among their lanes. */
#ifndef OPS_CUDA_TEAM_CUH
#define OPS_CUDA_TEAM_CUH

#include "cuda/state.cuh"

#include <type_traits>

#define OPS_WARP 32
#define OPS_BLOCK 256

/* Device code has no -fwrapv, so integers that may overflow are added and multiplied unsigned. */
template <class T>
using ops_ring_of =
    std::conditional_t<std::is_integral_v<T>, std::conditional_t<sizeof(T) == 8, u64, u32>, T>;
#define ops_ring(T, ...) ((ops_ring_of<T>)(__VA_ARGS__))

template <class T> OPS_INLINE T ops_plus(T a, T b) { return (T)(ops_ring(T, a) + b); }
template <class T> OPS_INLINE T ops_times(T a, T b) { return (T)(ops_ring(T, a) * b); }

struct ops_team {
  i64 number;
  int lane, width; /* A power of two: a part of a warp, a warp, or a whole block. */
  ops_fault *fault;
  unsigned long long launch;
  bool failed;

  __device__ bool leads() const { return lane == 0; }

  /* Makes what each lane has stored visible to the others. */
  __device__ void sync() const {
    if (width > OPS_WARP)
      __syncthreads();
    else if (width > 1)
      __syncwarp(lanes_in_warp());
  }

  /* Combines the lanes' values in a fixed tree, and gives every lane the same bits. */
  template <auto merge, class T> __device__ T combine(T value) const {
#pragma unroll 1
    for (int step = 1; step < width && step < OPS_WARP; step *= 2) {
      const T other = from_neighbour(value, step);
      const bool is_later = lane & step;
      value = merge(is_later ? other : value, is_later ? value : other);
    }
    if (width <= OPS_WARP)
      return value;
    __shared__ T of_warp[OPS_BLOCK / OPS_WARP];
    if (lane % OPS_WARP == 0)
      of_warp[lane / OPS_WARP] = value;
    __syncthreads();
    value = of_warp[0];
#pragma unroll 1
    for (int warp = 1; warp < width / OPS_WARP; warp++)
      value = merge(value, of_warp[warp]);
    __syncthreads();
    return value;
  }

  /* Stores a value that every lane has, once all have read the old one. */
  template <class T> __device__ void put(T *cell, const T &value) const {
    sync();
    if (leads())
      *cell = value;
  }

  __device__ void fail(ops_status status, const char *text, i64 a, i64 b) {
    failed = true;
    record(fault, launch, status, text, a, b);
  }

  /* Lanes leave together, since the others would wait for one that left alone. */
  __device__ bool has_failed() const { return combine<ops_maximum_b8>((b8)failed); }

private:
  __device__ unsigned lanes_in_warp() const {
    return width >= OPS_WARP ? ~0u : ((1u << width) - 1) << (threadIdx.x % OPS_WARP - lane);
  }

  template <class T> __device__ T from_neighbour(T value, int step) const {
    unsigned words[(sizeof value + 3) / 4] = {};
    memcpy(words, &value, sizeof value);
    for (unsigned &word : words)
      word = __shfl_xor_sync(lanes_in_warp(), word, step);
    memcpy((void *)&value, words, sizeof value);
    return value;
  }

  static __device__ __attribute__((noinline)) void record(ops_fault *fault,
                                                          unsigned long long launch,
                                                          ops_status status, const char *text,
                                                          i64 a, i64 b) {
    if (atomicCAS(&fault->launch, 0ull, launch) != 0)
      return;
    fault->status = status;
    fault->a = a;
    fault->b = b;
    for (int at = 0; at < OPS_MESSAGE_SIZE - 1 && text[at]; at++)
      fault->text[at] = text[at];
  }
};

#define ops_team_total(T, value, team) (team).combine<OPS_OF(ops_total_merge_, T)>(value)
#define ops_team_sum(T, value, team) (team).combine<ops_plus<T>>(value)
#define ops_team_prod(T, value, team) (team).combine<ops_times<T>>(value)
#define ops_team_max(T, value, team) (team).combine<OPS_OF(ops_maximum_, T)>(value)
#define ops_team_min(T, value, team) (team).combine<OPS_OF(ops_minimum_, T)>(value)
#define ops_team_any ops_team_max
#define ops_team_all ops_team_min

#endif
