/* The threads that share one iteration of a launch. They run the same statements on the same
 * values, except in the loops that they divide among their lanes. */
#ifndef OPS_CUDA_TEAM_CUH
#define OPS_CUDA_TEAM_CUH

#include "cuda/divisor.cuh"
#include "cuda/state.cuh"
#include "cuda/traits.cuh"

#define OPS_WARP 32
#define OPS_SHORT_TUPLE 4

/* Scratch is handed out in pieces that suit the widest loads. */
template <class T> OPS_SHARED i64 ops_room_for(i64 count) {
  const i64 most = INT64_MAX >> 8; /* Far too much, but sums of these do not overflow. */
  return (ops_minimum(i64, ops_size_times(count, sizeof(T)), most) + 15) / 16 * 16;
}

/* True for the one thread that comes first, which goes on to say what the fault is. */
static inline __device__ bool ops_claim_fault(const ops_watcher &watcher, ops_status status) {
  if (atomicCAS(&watcher.fault->launch, 0ull, watcher.launch) != 0)
    return false;
  watcher.fault->status = status;
  watcher.fault->signature = watcher.signature;
  if (watcher.raised)
    *watcher.raised = 1;
  return true;
}

struct ops_team {
  int lane, width, shift; /* `1 << shift` lanes: a part of a warp, a warp, or a whole block. */
  char *scratch;
  const ops_watcher &watcher;
  bool failed = false;
  bool has_short_tuples = false; /* A constant in each kernel. */

  __device__ bool leads() const { return lane == 0; }

  /* The next piece of this team's scratch, which is in shared memory if it fits. */
  template <class T> __device__ T *take(i64 count) {
    T *piece = (T *)scratch;
    scratch += ((size_t)count * sizeof(T) + 15) / 16 * 16;
    return piece;
  }

  /* Visits a tuple's positions. Unrolled, that keeps its items in registers. */
  template <class Visit> __device__ void each_position(i64 count, const Visit &visit) const {
    if (has_short_tuples) {
#pragma unroll
      for (int d = 0; d < OPS_SHORT_TUPLE; d++)
        if (d < count)
          visit(d);
    } else {
#pragma unroll 1
      for (i64 d = 0; d < count; d++)
        visit(d);
    }
  }

  /* As ops_unravel. */
  __device__ ops_dims unravel(i64 flat, const ops_radices &shape) const {
    ops_dims index;
    index.count = shape.count;
    const int most = has_short_tuples ? OPS_SHORT_TUPLE : shape.count;
    each_position(most, [&](i64 back) {
      const i64 d = most - 1 - back;
      index.at[d] = flat;
      if (0 < d && d < shape.count) {
        index.at[d] = shape.at[d].remainder(flat);
        flat = shape.at[d].quotient(flat);
      }
    });
    return index;
  }

  /* Makes what each lane has stored visible to the others. */
  __device__ void sync() const {
    if (width > OPS_WARP)
      __syncthreads();
    else if (width > 1)
      __syncwarp(lanes_in_warp());
  }

  /* Combines the lanes' values in a fixed tree, and gives every lane the same bits. */
  template <auto merge, class T> __device__ T combine(T value) const {
    if (width < OPS_WARP)
      return among<merge>(value, width, lanes_in_warp());
#pragma unroll
    for (int step = 1; step < OPS_WARP; step *= 2)
      value = with_neighbour<merge>(value, step, ~0u);
    if (width == OPS_WARP)
      return value;
    __shared__ T of_warp[OPS_WARP];
    if ((unsigned)lane % OPS_WARP == 0)
      of_warp[(unsigned)lane / OPS_WARP] = value;
    __syncthreads();
    const int warps = (unsigned)width / OPS_WARP;
    value = of_warp[lane & (warps - 1)];
    __syncthreads();
    return among<merge>(value, warps, ~0u);
  }

  /* A tree is shallow, so its sums need no more digits than their type has. */
  template <ops_type Type>
  __device__ auto combine_totals(typename ops_traits<Type>::total own) const {
    using traits = ops_traits<Type>;
    if (width == 1)
      return own;
    return traits::add({}, combine<ops_plus<typename traits::sum>>(traits::value(own)));
  }

  /* Stores a value that every lane has, once all have read the old one. */
  template <class T> __device__ void put(T *cell, const T &value) const {
    sync();
    if (leads())
      *cell = value;
  }

  __device__ void fail(ops_status status, const char *text, i64 a, i64 b) {
    failed = true;
    record(watcher, status, text, a, b);
  }

  /* Lanes leave together, since the others would wait for one that left alone. */
  __device__ bool has_failed() const {
    return width > OPS_WARP ? __syncthreads_or(failed) : __any_sync(lanes_in_warp(), failed);
  }

private:
  __device__ unsigned lanes_in_warp() const {
    return width >= OPS_WARP ? ~0u : ((1u << width) - 1) << (threadIdx.x % OPS_WARP - lane);
  }

  template <auto merge, class T> __device__ T among(T value, int count, unsigned lanes) const {
#pragma unroll 1
    for (int step = 1; step < count; step *= 2)
      value = with_neighbour<merge>(value, step, lanes);
    return value;
  }

  template <auto merge, class T>
  __device__ T with_neighbour(T value, int step, unsigned lanes) const {
    unsigned words[(sizeof value + 3) / 4] = {};
    memcpy(words, &value, sizeof value);
    for (unsigned &word : words)
      word = __shfl_xor_sync(lanes, word, step);
    T other;
    memcpy((void *)&other, words, sizeof other);
    /* Only for complex numbers may the order of two operands show. */
    const bool is_later = !std::is_arithmetic_v<T> && (lane & step);
    return merge(is_later ? other : value, is_later ? value : other);
  }

  static __device__ __attribute__((noinline)) void
  record(const ops_watcher &watcher, ops_status status, const char *text, i64 a, i64 b) {
    if (!ops_claim_fault(watcher, status))
      return;
    watcher.fault->a = a;
    watcher.fault->b = b;
#pragma unroll 1
    for (int at = 0; at < OPS_MESSAGE_SIZE - 1 && text[at]; at++)
      watcher.fault->text[at] = text[at];
  }
};

#define ops_team_total(T, value, team) (team).combine_totals<OPS_TYPE(T)>(value)
#define ops_team_sum(T, value, team) (team).combine<ops_plus<T>>(value)
#define ops_team_prod(T, value, team) (team).combine<ops_times<T>>(value)
#define ops_team_max(T, value, team) (team).combine<OPS_OF(ops_maximum_, T)>(value)
#define ops_team_min(T, value, team) (team).combine<OPS_OF(ops_minimum_, T)>(value)
#define ops_team_any ops_team_max
#define ops_team_all ops_team_min

#endif
