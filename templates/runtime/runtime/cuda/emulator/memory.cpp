/* The emulated device's memory and streams. Work is done as soon as it is queued. */
#include "device.h"

#include <map>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

ops_emulator_counts ops_emulated;

namespace {

const size_t CAPACITY = (size_t)8 << 30, ALIGNMENT = 256, PAGE = 1 << 16;

std::mutex mutex;
char *const arena =
    (char *)mmap(nullptr, CAPACITY, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
std::map<char *, size_t> blocks;
size_t open_size, streams;

size_t rounded(size_t size, size_t step) { return (size + step - 1) / step * step; }

/* Where the next block may start. The gap catches overruns. */
char *after(char *start, size_t size) { return start + rounded(size, ALIGNMENT) + ALIGNMENT; }

void open_blocks() {
  char *end = blocks.empty() ? arena : after(blocks.rbegin()->first, blocks.rbegin()->second);
  open_size = rounded((size_t)(end - arena), PAGE);
  mprotect(arena, open_size, PROT_READ | PROT_WRITE);
}

bool is_on_device(const void *data, size_t size) {
  auto block = blocks.upper_bound((char *)data);
  if (block == blocks.begin())
    return false;
  --block;
  return (const char *)data + size <= block->first + block->second;
}

cudaError_t on_stream(cudaStream_t stream, cudaError_t result) {
  return stream ? result : cudaErrorInvalidResourceHandle;
}

} // namespace

ops_device_access::ops_device_access() : lock(mutex) { open_blocks(); }
ops_device_access::~ops_device_access() { mprotect(arena, open_size, PROT_NONE); }

bool ops_emulator_is_reversed() {
  const char *order = getenv("OPS_EMULATOR_ORDER");
  return order && (strcmp(order, "alternate") == 0 ? streams % 2 : strcmp(order, "reverse") == 0);
}

const char *cudaGetErrorString(cudaError_t error) {
  static const char *const texts[] = {"no error",
                                      "an address is not in a block of device memory",
                                      "out of memory",
                                      "the size of a launch is not valid",
                                      "work went to the default stream",
                                      "threads wait at a barrier that the others never reach"};
  return texts[error];
}

cudaError_t cudaGetDevice(int *device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, int, int) {
  *value = OPS_EMULATED_SHARED_BYTES;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
  std::lock_guard<std::mutex> lock(mutex);
  *stream = (cudaStream_t)++streams;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return on_stream(stream, cudaSuccess); }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  std::lock_guard<std::mutex> lock(mutex);
  ops_emulated.waits++;
  return on_stream(stream, cudaSuccess);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  *status = cudaStreamCaptureStatusNone;
  return on_stream(stream, cudaSuccess);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
  *event = nullptr;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t stream) {
  return on_stream(stream, cudaSuccess);
}

cudaError_t cudaEventSynchronize(cudaEvent_t) {
  std::lock_guard<std::mutex> lock(mutex);
  ops_emulated.waits++;
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **data, size_t size, unsigned) {
  return (*data = malloc(size)) ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaMalloc(void **data, size_t size) {
  ops_device_access access;
  if (arena == MAP_FAILED || size > CAPACITY)
    return cudaErrorMemoryAllocation;
  char *start = after(arena, 0);
  for (auto [taken, length] : blocks) {
    if (after(start, size) <= taken)
      break;
    start = after(taken, length);
  }
  if (after(start, size) > arena + CAPACITY)
    return cudaErrorMemoryAllocation;
  blocks[start] = size;
  ops_emulated.blocks_of_memory++;
  open_blocks();
  OPS_WITH_ASAN(
      ASAN_POISON_MEMORY_REGION(start - ALIGNMENT, after(start, size) - start + ALIGNMENT));
  OPS_WITH_ASAN(ASAN_UNPOISON_MEMORY_REGION(start, size));
  *data = memset(start, 0xff, size); /* NaN, for whoever reads before writing. */
  return cudaSuccess;
}

cudaError_t cudaFree(void *data) {
  ops_device_access access;
  auto block = blocks.find((char *)data);
  if (block == blocks.end())
    return cudaErrorInvalidValue;
  memset(data, 0xff, block->second);
  OPS_WITH_ASAN(ASAN_POISON_MEMORY_REGION(data, block->second));
  blocks.erase(block);
  ops_emulated.blocks_of_memory--;
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
  ops_device_access access;
  const bool is_upload = kind == cudaMemcpyHostToDevice;
  if (is_on_device(to, size) != is_upload || is_on_device(from, size) == is_upload)
    return cudaErrorInvalidValue;
  memcpy(to, from, size);
  return cudaSuccess;
}

cudaError_t cudaMallocAsync(void **data, size_t size, cudaStream_t stream) {
  return on_stream(stream, cudaMalloc(data, size));
}

cudaError_t cudaFreeAsync(void *data, cudaStream_t stream) {
  return on_stream(stream, cudaFree(data));
}

cudaError_t cudaMemsetAsync(void *data, int byte, size_t size, cudaStream_t stream) {
  ops_device_access access;
  if (!is_on_device(data, size))
    return cudaErrorInvalidValue;
  memset(data, byte, size);
  return on_stream(stream, cudaSuccess);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return on_stream(stream, cudaMemcpy(to, from, size, kind));
}
