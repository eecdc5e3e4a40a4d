/* Runs a large kernel on the host's pool, which here takes only the last seat. */
#include <stdio.h>

#include "testlib_ops.h"

enum { ROWS = 4096, WIDTH = 64 };

static void share(void *calls, int threads, void (*work)(void *job, int seat), void *job) {
  ++*(int *)calls;
  work(job, threads - 1);
}

int main(void) {
  static float x[WIDTH] = {[WIDTH - 1] = 3}, y[ROWS * WIDTH];
  static int32_t indices[ROWS], ids[ROWS];
  for (int i = 0; i < ROWS; i++)
    ids[i] = i;
  ops_dtype f32 = {OPS_FLOAT, 32, 1}, i32 = {OPS_INT, 32, 1};
  ops_tensor tensors[] = {
      {.data = x, .ndim = 2, .dtype = f32, .shape = (int64_t[]){1, WIDTH}},
      {.data = indices, .ndim = 1, .dtype = i32, .shape = (int64_t[]){ROWS}},
      {.data = ids, .ndim = 1, .dtype = i32, .shape = (int64_t[]){ROWS}},
      {.data = y, .ndim = 2, .dtype = f32, .shape = (int64_t[]){ROWS, WIDTH}},
  };
  ops_arg args[] = {{&tensors[0], 1}, {&tensors[1], 1}, {&tensors[2], 1}, {&tensors[3], 1}};
  ops_call call = {.inputs = args, .input_count = 3, .outputs = &args[3], .output_count = 1};

  int calls = 0;
  ops_set_num_threads(4);
  ops_use_thread_pool(share, &calls);
  if (ops_sparse_segment_sum_cpu(&call) != OPS_OK)
    return puts(call.message), 1;
  double total = 0;
  for (int i = 0; i < ROWS * WIDTH; i++)
    total += y[i];
  printf("%s %g\n", calls ? "used" : "unused", total);
  return 0;
}
