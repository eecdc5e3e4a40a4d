#include "cuda/grid.cuh"
#include "kernel/message.h"

#include <stdlib.h>

/* The head of a block of host memory, which may also own one on the device. */
struct alignas(16) ops_kept {
  ops_kept *next;
  void *on_device;
};

struct ops_parcel {
  char bytes[3072];
};

ops_status ops_fail(ops_kernel *kernel, ops_status status, const char *text, i64 a, i64 b) {
  if (kernel->status == OPS_OK)
    kernel->status = ops_report(kernel->frame, status, text, a, b);
  return kernel->status;
}

ops_status ops_checked(ops_kernel *kernel, cudaError_t result) {
  if (result == cudaSuccess)
    return kernel->status;
  (void)cudaGetLastError(); /* Or the caller's next check would take it for its own. */
  ops_status status = result == cudaErrorMemoryAllocation ? OPS_MEMORY_ERROR : OPS_DEVICE_ERROR;
  if (kernel->status == OPS_OK)
    kernel->status = ops_refuse(kernel->frame, status, "CUDA: %s", cudaGetErrorString(result));
  return kernel->status;
}

static ops_status measure(ops_kernel *kernel, i64 count, size_t item_size, size_t *size) {
  i64 bytes = ops_size_times(count, (i64)item_size);
  if (count < 0 || bytes > PTRDIFF_MAX / 2)
    return ops_fail(kernel, OPS_MEMORY_ERROR, "could not allocate {} items of {} bytes", count,
                    (i64)item_size);
  *size = bytes ? (size_t)bytes : 1;
  return kernel->status;
}

static void release(ops_kernel *kernel, void *data) {
  if (data)
    ops_checked(kernel, cudaFreeAsync(data, kernel->stream));
}

ops_memory::~ops_memory() { release(kernel, data); }

ops_status ops_memory::reserve(i64 count, size_t item_size) {
  size_t wanted = 0;
  OPS_TRY(measure(kernel, count, item_size, &wanted));
  if (wanted <= size)
    return OPS_OK;
  release(kernel, data);
  data = nullptr;
  size = wanted;
  return ops_checked(kernel, cudaMallocAsync(&data, size, kernel->stream));
}

void *ops_keep_on_host(ops_kernel *kernel, i64 count, size_t item_size) {
  size_t size = 0;
  if (measure(kernel, count, item_size, &size) != OPS_OK)
    return nullptr;
  ops_kept *kept = (ops_kept *)malloc(sizeof *kept + size);
  if (!kept) {
    ops_fail(kernel, OPS_MEMORY_ERROR, "could not allocate {} bytes on the host", (i64)size, 0);
    return nullptr;
  }
  *kept = {kernel->kept, nullptr};
  kernel->kept = kept;
  return kept + 1;
}

void *ops_keep_on_device(ops_kernel *kernel, i64 count, size_t item_size) {
  ops_memory memory(kernel);
  if (memory.reserve(count, item_size) != OPS_OK || !ops_keep_on_host(kernel, 0, 1))
    return nullptr;
  kernel->kept->on_device = memory.data;
  memory.data = nullptr;
  return kernel->kept->on_device;
}

ops_status ops_zero(ops_kernel *kernel, void *data, i64 count, size_t item_size) {
  if (count <= 0 || kernel->status != OPS_OK)
    return kernel->status;
  return ops_checked(kernel, cudaMemsetAsync(data, 0, (size_t)count * item_size, kernel->stream));
}

/* The bytes travel as a kernel's argument. A copy from pageable memory might wait for the stream,
 * and a captured graph would keep its address. */
const void *ops_upload(ops_kernel *kernel, const void *from, size_t size) {
  char *to = (char *)ops_keep_on_device(kernel, (i64)size, 1);
  ops_parcel parcel = {};
  for (size_t at = 0; at < size && kernel->status == OPS_OK; at += sizeof parcel) {
    size_t count = ops_minimum(u64, size - at, sizeof parcel);
    memcpy(parcel.bytes, (const char *)from + at, count);
    const auto unpack = [=] __device__(ops_team &, i64 k) { to[at + k] = parcel.bytes[k]; };
    ops_spawn(kernel, ops_grid_for((i64)count, 1, 0), unpack);
  }
  return kernel->status == OPS_OK ? to : nullptr;
}

ops_status ops_watch(ops_kernel *kernel) {
  if (kernel->fault)
    return kernel->status;
  void *fault = ops_keep_on_device(kernel, 1, sizeof(ops_fault));
  OPS_TRY(ops_zero(kernel, fault, 1, sizeof(ops_fault)));
  kernel->fault = (ops_fault *)fault;
  return OPS_OK;
}

static cudaError_t wait_for(ops_kernel *kernel, void *to, const void *from, size_t size) {
  cudaError_t result = cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToHost, kernel->stream);
  return result == cudaSuccess ? cudaStreamSynchronize(kernel->stream) : result;
}

/* A fault was queued before any error that the host has met since, and so replaces it. */
static ops_status take_fault(ops_kernel *kernel) {
  if (!kernel->fault)
    return kernel->status;
  ops_fault fault;
  cudaError_t result = wait_for(kernel, &fault, kernel->fault, sizeof fault);
  kernel->fault = nullptr;
  if (result == cudaSuccess && fault.launch)
    kernel->status = ops_report(kernel->frame, fault.status, fault.text, fault.a, fault.b);
  return ops_checked(kernel, result);
}

ops_status ops_fetch(ops_kernel *kernel, void *to, const void *from, size_t size) {
  OPS_TRY(take_fault(kernel));
  return ops_checked(kernel, wait_for(kernel, to, from, size));
}

ops_status ops_finish(ops_kernel *kernel) {
  take_fault(kernel);
  while (ops_kept *kept = kernel->kept) {
    kernel->kept = kept->next;
    release(kernel, kept->on_device);
    free(kept);
  }
  return kernel->status;
}
