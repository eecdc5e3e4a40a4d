#include "cpu/scope.h"

#include "cpu/host.h"
#include "kernel/message.h"

ops_status ops_fail(ops_kernel *kernel, ops_status status, const char *text, int64_t a, int64_t b) {
  int none = OPS_OK;
  if (atomic_compare_exchange_strong(&kernel->run->status, &none, (int)status))
    ops_report(kernel->run->frame, status, text, a, b);
  return status;
}

static void empty_slot(ops_kernel *kernel, int slot) {
  uint64_t bit = (uint64_t)1 << slot;
  if (kernel->on_heap & bit)
    ops_buffer_give(kernel->slots[slot].data, kernel->slots[slot].size);
  kernel->on_heap &= ~bit;
  kernel->filled &= ~bit;
}

void ops_free_slots(ops_kernel *kernel) {
  while (kernel->on_heap)
    empty_slot(kernel, __builtin_ctzll(kernel->on_heap));
}

static void *no_room(ops_kernel *kernel, int64_t count, size_t item_size) {
  ops_fail(kernel, OPS_MEMORY_ERROR, "could not allocate {} items of {} bytes", count,
           (int64_t)item_size);
  return NULL;
}

void *ops_reserve(ops_kernel *kernel, int slot, int64_t count, size_t item_size) {
  ptrdiff_t bytes;
  if (count < 0 || __builtin_mul_overflow(count, item_size, &bytes))
    return no_room(kernel, count, item_size);
  struct ops_slot *held = &kernel->slots[slot];
  uint64_t bit = (uint64_t)1 << slot;
  size_t size = OPS_EXACT_ALLOCATIONS ? (size_t)bytes : ops_whole_lines((size_t)bytes);
  if ((kernel->filled & bit) && held->size >= size)
    return held->data;

  empty_slot(kernel, slot);
  if (!OPS_EXACT_ALLOCATIONS && size <= (size_t)(kernel->end - kernel->top)) {
    held->data = kernel->top;
    kernel->top += size;
  } else if ((held->data = ops_buffer_take(size))) {
    kernel->on_heap |= bit;
  } else {
    return no_room(kernel, count, item_size);
  }
  held->size = size;
  kernel->filled |= bit;
  return held->data;
}
