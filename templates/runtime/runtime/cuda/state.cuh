/* One call, as the host sees it: its stream, its first error, and its device memory. */
#ifndef OPS_CUDA_STATE_CUH
#define OPS_CUDA_STATE_CUH

#include "infer/frame.h"
#include "kernel/tuples.h"

#include <cuda_runtime.h>

/* The first check that failed on the device. It lives there, and starts as zeros. */
struct ops_fault {
  unsigned long long launch; /* The number of the launch that wrote it, counting from 1. */
  ops_status status;
  i64 a, b;
  char text[OPS_MESSAGE_SIZE];
};

struct ops_kernel {
  const ops_view *views; /* In host memory; their `data` is on the device. */
  const int64_t *first;
  const ops_export *exports;
  ops_frame *frame;
  cudaStream_t stream;
  ops_status status; /* The first error stays, and nothing is launched after it. */
  ops_fault *fault;  /* NULL until a launch may fail, so that other calls never wait. */
  unsigned long long launches;
  struct ops_kept *kept;
};

#include "kernel/arguments.h"

/* Records an error and returns its status. The first two `{}` in `text` show `a` and `b`. */
ops_status ops_fail(ops_kernel *kernel, ops_status status, const char *text, i64 a, i64 b);

/* Records a CUDA error, if it is one. Returns the call's status so far. */
ops_status ops_checked(ops_kernel *kernel, cudaError_t result);

/* Comes before a launch that has checks. */
ops_status ops_watch(ops_kernel *kernel);

/* Waits for the stream and copies to the host, unless an earlier launch failed. */
ops_status ops_fetch(ops_kernel *kernel, void *to, const void *from, size_t size);

/* A device copy of host memory, which lasts until the call ends; NULL with the error recorded. */
const void *ops_upload(ops_kernel *kernel, const void *from, size_t size);

ops_status ops_zero(ops_kernel *kernel, void *data, i64 count, size_t item_size);

/* Ends a call: reports a fault, frees what was kept, and returns the call's status. */
ops_status ops_finish(ops_kernel *kernel);

/* Device memory that is freed, in the stream's order, at the end of its scope. */
class ops_memory {
public:
  explicit ops_memory(ops_kernel *kernel) : kernel(kernel) {}
  ops_memory(const ops_memory &) = delete;
  ~ops_memory();

  /* Loses what it held. The new room is not cleared. */
  ops_status reserve(i64 count, size_t item_size);
  void *data = nullptr;

  /* The same. An error is recorded, and so ends the call at its next step. */
  template <class T> T *take(i64 count) {
    reserve(count, sizeof(T));
    return (T *)data;
  }

private:
  ops_kernel *kernel;
  size_t size = 0;
};

/* Memory that lasts until the call ends; NULL with the error recorded. */
void *ops_keep_on_device(ops_kernel *kernel, i64 count, size_t item_size);
void *ops_keep_on_host(ops_kernel *kernel, i64 count, size_t item_size);

#endif
