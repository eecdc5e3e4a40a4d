/* Stands in for CUDA's header, so that a host compiler builds and runs the same kernels. It has
 * only what this runtime uses. */
#ifndef OPS_EMULATOR_CUDA_RUNTIME_H
#define OPS_EMULATOR_CUDA_RUNTIME_H

#include <stddef.h>

#define OPS_EMULATED
#define OPS_MOST_THREADS (1 << 18) /* So that tests reach the cap. */
#define __device__
#define __global__
#define __grid_constant__
#define __launch_bounds__(threads, blocks)
#define __shared__ static /* Blocks run one after another. */

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidConfiguration,
  cudaErrorInvalidResourceHandle,
  cudaErrorLaunchFailure,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaStreamCaptureStatus { cudaStreamCaptureStatusNone };
enum { cudaStreamNonBlocking, cudaEventDisableTiming, cudaHostAllocMapped };
enum { cudaDevAttrMaxSharedMemoryPerBlockOptin, cudaFuncAttributeMaxDynamicSharedMemorySize };
typedef struct ops_emulated_event *cudaEvent_t;
typedef struct ops_emulated_stream *cudaStream_t;

struct dim3 {
  unsigned x, y, z;
};

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
};

const char *cudaGetErrorString(cudaError_t error);
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaGetDevice(int *device);
cudaError_t cudaDeviceGetAttribute(int *value, int attribute, int device);
inline cudaError_t cudaFuncSetAttribute(const void *, int, int) { return cudaSuccess; }

/* Work on the default stream is refused: it should have gone to the caller's. */
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status);

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
inline cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaHostAlloc(void **data, size_t size, unsigned flags);

/* Host code that touches this memory crashes, as it would with a real device. */
cudaError_t cudaMalloc(void **data, size_t size);
cudaError_t cudaFree(void *data);
cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind);
cudaError_t cudaMallocAsync(void **data, size_t size, cudaStream_t stream);
cudaError_t cudaFreeAsync(void *data, cudaStream_t stream);
cudaError_t cudaMemsetAsync(void *data, int byte, size_t size, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream);

extern dim3 threadIdx, blockIdx, blockDim;
void __syncthreads();
int __syncthreads_or(int holds);
int __any_sync(unsigned lanes, int holds);
void __syncwarp(unsigned lanes);
unsigned __shfl_xor_sync(unsigned lanes, unsigned value, int step);

template <class T> T atomicCAS(T *at, T expected, T value) {
  const T old = *at;
  *at = old == expected ? value : old;
  return old;
}

template <class T> T atomicMax(T *at, T value) {
  return atomicCAS(at, *at, value > *at ? value : *at);
}

char *ops_shared_memory();
bool ops_emulator_is_in_kernel();
cudaError_t ops_emulator_launch(const cudaLaunchConfig_t *config, void (*thread)(const void *),
                                const void *arguments);

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               const Arguments &...arguments) {
  static_assert((sizeof(Parameters) + ...) <= 32764, "more arguments than a kernel may take");
  const auto call = [&] { kernel(arguments...); };
  return ops_emulator_launch(config, [](const void *it) { (*(decltype(&call))it)(); }, &call);
}

#endif
