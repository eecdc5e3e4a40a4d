/* cuBLAS is loaded when first needed, so that a library builds and imports without it. */
#include "cuda/blas.cuh"

#include "cuda/spares.cuh"

#include <dlfcn.h>
#include <library_types.h>
#include <new>
#include <stdio.h>

namespace {

/* As in cublas_api.h. */
enum {
  BLAS_OP_N = 0,
  BLAS_OP_T = 1,
  BLAS_COMPUTE_32F = 68,
  BLAS_COMPUTE_64F = 70,
  BLAS_ANY_ALGORITHM = -1
};

struct cublas {
  int (*create)(void **handle);
  int (*set_stream)(void *handle, cudaStream_t stream);
  int (*set_workspace)(void *handle, void *workspace, size_t size);
  int (*gemm)(void *handle, int a_op, int b_op, int m, int n, int k, const void *alpha,
              const void *a, cudaDataType a_type, int lda, long long a_stride, const void *b,
              cudaDataType b_type, int ldb, long long b_stride, const void *beta, void *c,
              cudaDataType c_type, int ldc, long long c_stride, int count, int compute_type,
              int algorithm);
};

struct blas_handle {
  blas_handle *next;
  int device;
  void *handle;
};

ops_spares<blas_handle> spare_handles;

const cublas &loaded_cublas() {
  static const cublas functions = [] {
    char name[32];
    snprintf(name, sizeof name, "libcublas.so.%d", CUDART_VERSION / 1000);
    cublas found = {};
    if (void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {
      void *const symbols[] = {
          dlsym(library, "cublasCreate_v2"), dlsym(library, "cublasSetStream_v2"),
          dlsym(library, "cublasSetWorkspace_v2"), dlsym(library, "cublasGemmStridedBatchedEx")};
      if (symbols[0] && symbols[1] && symbols[2] && symbols[3])
        memcpy(&found, symbols, sizeof found);
    }
    return found;
  }();
  return functions;
}

ops_status blas_checked(ops_kernel *kernel, int result) {
  return result ? ops_fail(kernel, OPS_DEVICE_ERROR, "cuBLAS failed with status {}", result, 0)
                : kernel->status;
}

blas_handle *new_handle(ops_kernel *kernel) {
  blas_handle *made = new (std::nothrow) blas_handle{nullptr, kernel->device, nullptr};
  if (!made) {
    ops_fail(kernel, OPS_MEMORY_ERROR, "could not allocate a cuBLAS handle", 0, 0);
    return nullptr;
  }
  /* It allocates, which a capture that is under way would otherwise forbid. */
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  if (ops_checked(kernel, cudaThreadExchangeStreamCaptureMode(&mode)) == OPS_OK) {
    blas_checked(kernel, loaded_cublas().create(&made->handle));
    ops_checked(kernel, cudaThreadExchangeStreamCaptureMode(&mode));
  }
  if (kernel->status == OPS_OK)
    return made;
  delete made;
  return nullptr;
}

ops_status run_gemm(ops_kernel *kernel, void *handle, const ops_gemm &gemm) {
  const cublas &blas = loaded_cublas();
  const size_t alignment = 256, size = (double)gemm.m * gemm.n * gemm.k > 1e9 ? 32 << 20 : 4 << 20;
  ops_memory memory(kernel);
  char *workspace = memory.take<char>((i64)(size + alignment));
  OPS_TRY(blas_checked(kernel, blas.set_stream(handle, kernel->stream)));
  OPS_TRY(blas_checked(
      kernel,
      blas.set_workspace(handle, workspace + (0 - (uintptr_t)workspace) % alignment, size)));

  const bool is_double = gemm.type == OPS_TYPE_f64;
  const cudaDataType wide = is_double ? CUDA_R_64F : CUDA_R_32F;
  const cudaDataType type = gemm.type == OPS_TYPE_f16    ? CUDA_R_16F
                            : gemm.type == OPS_TYPE_bf16 ? CUDA_R_16BF
                                                         : wide;
  const f32 single_one = 1;
  const f64 double_one = 1, zero = 0;
  const void *one = is_double ? (const void *)&double_one : &single_one;
  const ops_blas_matrix &a = gemm.a, &b = gemm.b, &c = gemm.c;
  return blas_checked(
      kernel, blas.gemm(handle, a.is_transposed ? BLAS_OP_T : BLAS_OP_N,
                        b.is_transposed ? BLAS_OP_T : BLAS_OP_N, gemm.m, gemm.n, gemm.k, one,
                        a.data, type, a.leading, a.stride, b.data, type, b.leading, b.stride, &zero,
                        (void *)c.data, wide, c.leading, c.stride, gemm.count,
                        is_double ? BLAS_COMPUTE_64F : BLAS_COMPUTE_32F, BLAS_ANY_ALGORITHM));
}

} // namespace

bool ops_has_blas() { return loaded_cublas().gemm; }

ops_status ops_run_gemm(ops_kernel *kernel, const ops_gemm &gemm) {
  OPS_TRY(kernel->status);
  blas_handle *own = spare_handles.take(kernel->device);
  if (own || (own = new_handle(kernel))) {
    run_gemm(kernel, own->handle, gemm);
    spare_handles.give(own);
  }
  return kernel->status;
}
