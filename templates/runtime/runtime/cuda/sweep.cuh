/* Finds the elements of the N tensors of a whole-tensor statement, whatever their strides. */
#ifndef OPS_CUDA_SWEEP_CUH
#define OPS_CUDA_SWEEP_CUH

#include "cuda/divisor.cuh"

template <int N> struct ops_offsets {
  i64 of[N];
};

/* Dimensions, the fastest first. Dense tensors have just one, and so need no division. */
template <int N> struct ops_axes {
  int rank = 0;
  i64 size = 1, strides[OPS_MAX_RANK][N] = {};
  ops_divisor shape[OPS_MAX_RANK] = {};

  OPS_ANYWHERE void add(i64 length, const i64 *steps) {
    bool continues = rank > 0;
    for (int n = 0; n < N && continues; n++)
      continues = (u64)steps[n] == (u64)strides[rank - 1][n] * (u64)shape[rank - 1].value;
    size = ops_size_times(size, length);
    if (continues) {
      shape[rank - 1].value = ops_size_times(shape[rank - 1].value, length);
      return;
    }
    for (int n = 0; n < N; n++)
      strides[rank][n] = steps[n];
    shape[rank++].value = length;
  }

  /* Comes after the last `add`. */
  OPS_ANYWHERE void finish() {
    if (rank == 0)
      shape[rank++].value = 1;
    for (int d = 0; d < rank - 1; d++)
      shape[d] = ops_divisor_of(shape[d].value);
  }

  /* With `From` as 1, `flat` counts rows and leaves out the fastest dimension. */
  template <int From = 0>
  OPS_ANYWHERE ops_offsets<N> locate(i64 flat, ops_offsets<N> at = {}) const {
#pragma unroll 1
    for (int d = From; d < rank; d++) {
      const i64 rest = d < rank - 1 ? shape[d].quotient(flat) : 0;
      for (int n = 0; n < N; n++)
        at.of[n] += (flat - rest * shape[d].value) * strides[d][n];
      flat = rest;
    }
    return at;
  }
};

template <int N> struct ops_sweep {
  ops_axes<N> elements; /* Of the target. */
  ops_axes<N> terms;    /* What each of those sums. */
  bool broadcasts, fits, is_strided;
};

/* The stride along the dimension `back` places from the end, or 0 if it is broadcast there. */
OPS_SHARED i64 ops_stride_from_end(const ops_view &view, i64 back) {
  const i64 d = view.ndim - back;
  return d >= 0 && view.shape[d] != 1 ? view.strides[d] : 0;
}

/* `summed` is the number of the view that is added to, or -1. `written` has a bit for each view
 * that must fill the space. */
template <int N>
static OPS_ANYWHERE __attribute__((noinline)) ops_sweep<N>
ops_plan_sweep(int summed, u64 written, const ops_view *const (&views)[N]) {
  ops_sweep<N> sweep = {};
  ops_dims space = {};
  sweep.broadcasts = sweep.fits = true;
  int largest = N - 1;
  for (int n = N - 1; n >= 0; n--) {
    sweep.broadcasts &= ops_take_in(&space, views[n]);
    largest = views[n]->size > views[largest]->size ? n : largest;
  }
  for (int n = 0; n < N; n++)
    sweep.fits &= !(written >> n & 1) || ops_fills(views[n], &space);

  /* Neighbouring threads should be neighbours in the largest tensor. */
  i64 order[OPS_MAX_RANK];
  u64 spacing[OPS_MAX_RANK];
  for (i64 back = 1; back <= space.count; back++) {
    const u64 own = (u64)ops_abs(i64, ops_stride_from_end(*views[largest], back)) - 1;
    i64 at = back - 1;
    for (; at > 0 && spacing[at - 1] > own; at--) {
      order[at] = order[at - 1];
      spacing[at] = spacing[at - 1];
    }
    order[at] = back;
    spacing[at] = own;
  }

  for (i64 at = 0; at < space.count; at++) {
    const i64 back = order[at], length = ops_from_end(&space, back);
    if (length == 1)
      continue;
    i64 steps[N];
    for (int n = 0; n < N; n++)
      steps[n] = ops_stride_from_end(*views[n], back);
    const bool is_summed = summed >= 0 && (back > views[summed]->ndim ||
                                           views[summed]->shape[views[summed]->ndim - back] == 1);
    sweep.is_strided |= !is_summed && sweep.terms.rank == 0;
    (is_summed ? sweep.terms : sweep.elements).add(length, steps);
  }
  sweep.elements.finish();
  sweep.terms.finish();
  return sweep;
}

template <class... Views>
OPS_SHARED ops_sweep<sizeof...(Views)> ops_sweep_of(int summed, u64 written,
                                                    const Views &...views) {
  const ops_view *const list[] = {&views...};
  return ops_plan_sweep(summed, written, list);
}

#endif
