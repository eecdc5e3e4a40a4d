/* A call's workspace: from the caller if it offers any, and else from the stream's pool. */
#include "cuda/grid.cuh"

#include <stdlib.h>

/* A piece of device memory; or with no `data`, the head of a piece of host memory. */
struct alignas(16) ops_block {
  ops_block *next;
  void *data;
  size_t size;
  bool is_free;
};

static ops_status measure(ops_kernel *kernel, i64 count, size_t item_size, size_t *size) {
  const i64 bytes = ops_size_times(count, (i64)item_size);
  if (count < 0 || bytes > PTRDIFF_MAX / 2)
    return ops_fail(kernel, OPS_MEMORY_ERROR, "could not allocate {} items of {} bytes", count,
                    (i64)item_size);
  *size = (size_t)bytes;
  return kernel->status;
}

void *ops_keep_on_host(ops_kernel *kernel, i64 count, size_t item_size) {
  size_t size = 0;
  if (measure(kernel, count, item_size, &size) != OPS_OK)
    return nullptr;
  ops_block *block = (ops_block *)malloc(sizeof *block + size);
  if (!block) {
    ops_fail(kernel, OPS_MEMORY_ERROR, "could not allocate {} bytes on the host", (i64)size, 0);
    return nullptr;
  }
  *block = {kernel->blocks, nullptr, 0, false};
  kernel->blocks = block;
  return block + 1;
}

static ops_block *new_block(ops_kernel *kernel, size_t size) {
  if (!ops_keep_on_host(kernel, 0, 1))
    return nullptr;
  ops_block *block = kernel->blocks;
  ops_call *call = kernel->frame->call;
  block->size = size;
  if (!call->provide_workspace)
    ops_checked(kernel, cudaMallocAsync(&block->data, size, kernel->stream));
  else if (!(block->data = call->provide_workspace(call, size)))
    ops_fail(kernel, OPS_MEMORY_ERROR, "could not allocate {} bytes of workspace", (i64)size, 0);
  return kernel->status == OPS_OK ? block : nullptr;
}

static ops_block *borrow(ops_kernel *kernel, i64 count, size_t item_size) {
  size_t size = 0, outgrown = 0;
  if (measure(kernel, count, item_size, &size) != OPS_OK || size == 0)
    return nullptr;
  for (ops_block *block = kernel->blocks; block; block = block->next) {
    if (block->is_free && block->size >= size) {
      block->is_free = false;
      return block;
    }
    outgrown = block->is_free && block->size > outgrown ? block->size : outgrown;
  }
  /* Nothing goes back before the call ends, so a size that creeps up must not take ever more. */
  return new_block(kernel, ops_maximum(u64, size, outgrown + outgrown / 2));
}

ops_memory::~ops_memory() { take(0, 1); }

void *ops_memory::take(i64 count, size_t item_size) {
  if (block)
    block->is_free = true;
  block = borrow(kernel, count, item_size);
  return block ? block->data : nullptr;
}

void *ops_keep_on_device(ops_kernel *kernel, i64 count, size_t item_size) {
  const ops_block *block = borrow(kernel, count, item_size);
  return block ? block->data : nullptr;
}

void ops_free_blocks(ops_kernel *kernel) {
  while (ops_block *block = kernel->blocks) {
    kernel->blocks = block->next;
    if (block->data && !kernel->frame->call->provide_workspace)
      ops_checked(kernel, cudaFreeAsync(block->data, kernel->stream));
    free(block);
  }
}

ops_status ops_zero(ops_kernel *kernel, void *data, i64 count, size_t item_size) {
  if (count <= 0 || kernel->status != OPS_OK)
    return kernel->status;
  return ops_checked(kernel, cudaMemsetAsync(data, 0, (size_t)count * item_size, kernel->stream));
}

struct ops_parcel {
  char bytes[3072];
};

/* The bytes travel as a kernel's argument. A copy from pageable memory might wait for the stream,
 * and a captured graph would keep its address. */
const void *ops_upload(ops_kernel *kernel, const void *from, size_t size) {
  char *to = (char *)ops_keep_on_device(kernel, (i64)size, 1);
  ops_parcel parcel = {};
  for (size_t at = 0; at < size && kernel->status == OPS_OK; at += sizeof parcel) {
    size_t count = ops_minimum(u64, size - at, sizeof parcel);
    memcpy(parcel.bytes, (const char *)from + at, count);
    const auto unpack = [=] __device__(ops_team &, i64 k) { to[at + k] = parcel.bytes[k]; };
    ops_spawn(kernel, ops_grid_for((i64)count), unpack);
  }
  return kernel->status == OPS_OK ? to : nullptr;
}
