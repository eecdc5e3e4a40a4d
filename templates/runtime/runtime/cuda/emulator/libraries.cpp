/* Stands in for cuBLAS and CUB. */
#include "cuda/blas.cuh"
#include "cuda/sort.cuh"
#include "cuda/traits.cuh"
#include "device.h"

#include <algorithm>
#include <numeric>

template <ops_type Type> static void multiply(const ops_gemm &gemm) {
  using traits = ops_traits<Type>;
  const auto item = [](const ops_blas_matrix &matrix, i64 number, i64 row, i64 column) {
    const i64 at =
        matrix.is_transposed ? row * matrix.leading + column : column * matrix.leading + row;
    return traits::widen(
        ((const typename traits::stored *)matrix.data)[number * matrix.stride + at]);
  };
  for (i64 number = 0; number < gemm.count; number++) {
    for (i64 at = 0; at < (i64)gemm.m * gemm.n; at++) {
      const i64 row = at % gemm.m, column = at / gemm.m;
      typename traits::sum total = {};
      for (i64 k = 0; k < gemm.k; k++)
        total = total + item(gemm.a, number, row, k) * item(gemm.b, number, k, column);
      ((typename traits::sum *)
           gemm.c.data)[number * gemm.c.stride + column * gemm.c.leading + row] = total;
    }
  }
}

bool ops_has_blas() { return true; }

ops_status ops_run_gemm(ops_kernel *kernel, const ops_gemm &gemm) {
  OPS_TRY(kernel->status);
  ops_device_access access;
  ops_emulated.products++;
  return ops_with_type(gemm.type, [&]<ops_type Type>() { return multiply<Type>(gemm), OPS_OK; });
}

void ops_sort(ops_kernel *kernel, const u32 *keys, u32 *sorted, i64 *order, i64 count) {
  if (kernel->status != OPS_OK || count <= 0)
    return;
  ops_device_access access;
  std::iota(order, order + count, 0);
  std::stable_sort(order, order + count, [&](i64 a, i64 b) { return keys[a] < keys[b]; });
  std::transform(order, order + count, sorted, [&](i64 at) { return keys[at]; });
}
