/* The cache of large buffers. Faulting in fresh pages can take longer than a kernel's own work. */
#define _GNU_SOURCE

#include "cpu/host.h"
#include "cpu/scope.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define SMALLEST_KEPT ((size_t)64 << 10) /* malloc reuses smaller ones well enough. */
#define HUGE_PAGE ((size_t)2 << 20)
#define MOST_BUFFERS 32
#define MOST_BYTES ((size_t)1 << 30)

typedef struct buffer {
  void *data;
  size_t size;
} buffer;

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static size_t machine_bytes, byte_limit;
static buffer kept[MOST_BUFFERS]; /* The oldest first. */
static int kept_count;
static size_t kept_bytes;

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

static void set_up(void) {
  long pages = sysconf(_SC_PHYS_PAGES);
  uint64_t bytes = pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : UINT64_MAX;
  machine_bytes = (size_t)ops_minimum(u64, bytes, SIZE_MAX / 2);
  byte_limit = (size_t)ops_minimum(u64, machine_bytes / 8, MOST_BYTES);
  pthread_atfork(lock, unlock, unlock);
}

static bool is_small(size_t size) { return OPS_EXACT_ALLOCATIONS || size < SMALLEST_KEPT; }

/* Up by at most an eighth, so that similar sizes share buffers. */
static size_t rounded(size_t size) {
  size_t step = (size_t)ops_maximum(u64, (u64)1 << (60 - __builtin_clzll(size)), SMALLEST_KEPT);
  return (size + step - 1) & ~(step - 1);
}

static void *map_fresh(size_t size) {
  size_t slack = size >= HUGE_PAGE ? HUGE_PAGE : 0;
  char *start = mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (start == MAP_FAILED)
    return NULL;
  if (!slack)
    return start;
  size_t before = (0 - (uintptr_t)start) % HUGE_PAGE;
  if (before)
    munmap(start, before);
  munmap(start + before + size, slack - before);
#ifdef MADV_HUGEPAGE
  madvise(start + before, size, MADV_HUGEPAGE);
#endif
  return start + before;
}

static buffer withdraw(int at) {
  buffer found = kept[at];
  memmove(&kept[at], &kept[at + 1], (size_t)(--kept_count - at) * sizeof *kept);
  kept_bytes -= found.size;
  return found;
}

/* Drops the oldest buffers until both limits hold. The lock is held, but not while unmapping. */
static void trim(int most_buffers, size_t most_bytes) {
  while (kept_count > most_buffers || kept_bytes > most_bytes) {
    buffer oldest = withdraw(0);
    unlock();
    munmap(oldest.data, oldest.size);
    lock();
  }
}

void *ops_buffer_take(size_t size) {
  pthread_once(&once, set_up);
  void *data = NULL;
  if (size > machine_bytes)
    return NULL;
  if (is_small(size))
    return posix_memalign(&data, 64, size ? size : 1) == 0 ? data : NULL;

  size = rounded(size);
  lock();
  for (int at = kept_count - 1; at >= 0 && !data; at--)
    if (kept[at].size == size)
      data = withdraw(at).data;
  unlock();
  if (data || (data = map_fresh(size)))
    return data;
  ops_buffer_release_all();
  return map_fresh(size);
}

void ops_buffer_give(void *pointer, size_t size) {
  if (!pointer || is_small(size)) {
    free(pointer);
    return;
  }
  size = rounded(size);
  if (size > byte_limit) {
    munmap(pointer, size);
    return;
  }
  lock();
  trim(MOST_BUFFERS - 1, byte_limit - size);
  kept[kept_count++] = (buffer){pointer, size};
  kept_bytes += size;
  unlock();
}

void ops_buffer_release_all(void) {
  pthread_once(&once, set_up);
  lock();
  trim(0, 0);
  unlock();
}
