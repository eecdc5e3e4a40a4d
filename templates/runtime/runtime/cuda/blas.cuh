/* The one routine of cuBLAS that the kernels use. The emulator has its own. */
#ifndef OPS_CUDA_BLAS_CUH
#define OPS_CUDA_BLAS_CUH

#include "cuda/state.cuh"

/* A column-major matrix, or its transpose; the next of the batch is `stride` elements on. */
struct ops_blas_matrix {
  const void *data;
  bool is_transposed;
  int leading;
  i64 stride;
};

/* c = a b, `count` times. The factors are of one float type, and c is of its computing type. */
struct ops_gemm {
  ops_type type;
  int m, n, k, count;
  ops_blas_matrix a, b, c;
};

bool ops_has_blas();
ops_status ops_run_gemm(ops_kernel *kernel, const ops_gemm &gemm);

#endif
