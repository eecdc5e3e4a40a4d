/* Brings together the iterations of a scatter that have the same key, in their order. */
#ifndef OPS_CUDA_SORT_CUH
#define OPS_CUDA_SORT_CUH

#include "cuda/state.cuh"

/* A stable sort, which also gives each key's first place. An error is recorded. */
void ops_sort(ops_kernel *kernel, const u32 *keys, u32 *sorted, i64 *order, i64 count);

#endif
