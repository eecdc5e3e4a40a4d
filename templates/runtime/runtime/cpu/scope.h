/* The lives of ops_kernels, and of the scratch that they hold. */
#ifndef OPS_CPU_SCOPE_H
#define OPS_CPU_SCOPE_H

#include "cpu/cpu.h"

#include <stdatomic.h>

/* AddressSanitizer sees an overrun only if each request has its own allocation. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define OPS_EXACT_ALLOCATIONS 1
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) && !defined(OPS_EXACT_ALLOCATIONS)
#define OPS_EXACT_ALLOCATIONS 1
#elif !defined(OPS_EXACT_ALLOCATIONS)
#define OPS_EXACT_ALLOCATIONS 0
#endif

/* What the threads of one call share. */
typedef struct ops_run {
  const ops_frame *frame;
  const struct ops_routines *routines;
  atomic_int status; /* Of the error whose message was recorded. */
} ops_run;

/* Each thread keeps one on its stack, for small requests. */
typedef struct ops_stack_room {
  _Alignas(64) char bytes[48 * 1024];
} ops_stack_room;

static inline void ops_use_room(ops_kernel *kernel, ops_stack_room *room) {
  kernel->top = room->bytes;
  kernel->end = room->bytes + sizeof room->bytes;
}

static inline void ops_open_kernel(ops_kernel *kernel, ops_run *run, ops_stack_room *room,
                                   const ops_view *views, const int64_t *first,
                                   const ops_export *exports) {
  kernel->views = views;
  kernel->first = first;
  kernel->exports = exports;
  kernel->run = run;
  kernel->in_task = kernel->reads_memory = kernel->streams = false;
  kernel->filled = kernel->on_heap = 0;
  ops_use_room(kernel, room);
}

/* Starts a kernel with slots of its own. It borrows the rest of the outer one's room, so that one
 * must reserve nothing meanwhile. */
static inline void ops_open_scope(ops_kernel *inner, const ops_kernel *outer) {
  memcpy(inner, outer, offsetof(ops_kernel, filled));
  inner->filled = inner->on_heap = 0;
}

void ops_free_slots(ops_kernel *kernel);

static inline void ops_close_scope(ops_kernel *kernel) {
  if (kernel->on_heap)
    ops_free_slots(kernel);
}

static inline size_t ops_whole_lines(size_t size) { return (size + 63) & ~(size_t)63; }

#endif
