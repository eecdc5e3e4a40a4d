/* One call, as the host sees it: its stream, its first error, and its device memory. */
#ifndef OPS_CUDA_STATE_CUH
#define OPS_CUDA_STATE_CUH

#include "infer/frame.h"
#include "kernel/tuples.h"

#include <cuda_runtime.h>

/* The status word: the first check that failed on the device. It starts as zeros. */
struct ops_fault {
  ops_status status;
  unsigned long long launch; /* The number of the launch that wrote it, counting from 1. */
  const ops_signature *signature;
  i64 a, b;
  char text[OPS_MESSAGE_SIZE];
  /* With no text, the fault is the first value to fail this check. pending.cu packs it. */
  ops_pending_check check;
  unsigned long long finding[3];
};

static_assert(sizeof(ops_fault) <= OPS_STATUS_WORD_SIZE);

/* What a launch needs to report a fault. */
struct ops_watcher {
  ops_fault *fault;     /* NULL until a launch may fail, so that other calls never wait. */
  volatile int *raised; /* In host memory, which saves a copy when all is well; or NULL. */
  const ops_signature *signature;
  unsigned long long launch;
};

struct ops_kernel {
  const ops_view *views; /* In host memory; their `data` is on the device. */
  const int64_t *first;
  const ops_export *exports;
  ops_frame *frame;
  cudaStream_t stream;
  int device;
  ops_status status; /* The first error stays, and nothing is launched after it. */
  ops_watcher watcher;
  struct ops_signal *signal;
  bool next_has_checks, has_launched_checks, has_unread_checks, has_fetched;
  bool is_on_trial; /* It has not yet passed the checks of these shapes and attrs. */
  const struct ops_launch *launch;
  struct ops_block *blocks;
};

#include "kernel/arguments.h"

/* faults.cu */

/* Records an error and returns its status. The first two `{}` in `text` show `a` and `b`. */
ops_status ops_fail(ops_kernel *kernel, ops_status status, const char *text, i64 a, i64 b);

/* Records a CUDA error, if it is one. Returns the call's status so far. */
ops_status ops_checked(ops_kernel *kernel, cudaError_t result);

/* Comes before a launch that has checks. */
ops_status ops_watch(ops_kernel *kernel, bool has_checks);

/* The same for checks that read no data, which are watched only until they have once passed. */
ops_status ops_watch_shapes(ops_kernel *kernel, bool has_checks);

/* Comes after every launch. */
ops_status ops_launched(ops_kernel *kernel);

/* Waits for the stream and copies to the host, unless an earlier launch failed. */
ops_status ops_fetch(ops_kernel *kernel, void *to, const void *from, size_t size);

/* Reports a fault, unless that is left to the caller's status word. */
void ops_end_watch(ops_kernel *kernel);

/* memory.cu */

/* A device copy of host memory, which lasts until the call ends; NULL with the error recorded. */
const void *ops_upload(ops_kernel *kernel, const void *from, size_t size);

ops_status ops_zero(ops_kernel *kernel, void *data, i64 count, size_t item_size);

/* Device memory that later launches may have again after the end of its scope. */
class ops_memory {
public:
  explicit ops_memory(ops_kernel *kernel) : kernel(kernel) {}
  ops_memory(const ops_memory &) = delete;
  ~ops_memory();

  /* Loses what it held. An error is recorded, and so ends the call at its next step. */
  void *take(i64 count, size_t item_size);
  template <class T> T *take(i64 count) { return (T *)take(count, sizeof(T)); }

private:
  ops_kernel *kernel;
  struct ops_block *block = nullptr;
};

/* Memory that lasts until the call ends; NULL with the error recorded. */
void *ops_keep_on_device(ops_kernel *kernel, i64 count, size_t item_size);
void *ops_keep_on_host(ops_kernel *kernel, i64 count, size_t item_size);

void ops_free_blocks(ops_kernel *kernel);

#endif
