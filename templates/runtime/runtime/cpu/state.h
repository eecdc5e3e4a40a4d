/* What one thread holds while it runs a kernel. Generated code reaches it only through cpu.h. */
#ifndef OPS_CPU_STATE_H
#define OPS_CPU_STATE_H

#include "infer/frame.h"
#include "kernel/kernel.h"

#define OPS_SLOTS 64

/* An output this large would not stay cached anyway. */
#define OPS_STREAM_BYTES ((int64_t)24 << 20)

struct ops_kernel {
  const ops_view *views;
  const int64_t *first; /* For each declared tensor, where its views start. */
  const ops_export *exports;
  struct ops_run *run;
  bool in_task;
  bool reads_memory;        /* The call's tensors are unlikely to be in a cache. */
  bool streams;             /* Its tasks may write past the caches. */
  char *top, *end;          /* What is left of the thread's arena. */
  uint64_t filled, on_heap; /* A bit for each slot, so that the slots need no clearing. */
  struct ops_slot {
    void *data;
    size_t size;
  } slots[OPS_SLOTS];
};

#endif
