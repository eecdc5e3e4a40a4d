/* Runs a kernel through its own function and through the registry. */
#include <stdio.h>

#include "testlib_ops.h"

int main(void) {
  float x[] = {1, 2, 3, 4, 5, 6}, y[4];
  int32_t indices[] = {0, 2, 1}, ids[] = {0, 0, 1};
  ops_dtype f32 = {OPS_FLOAT, 32, 1}, i32 = {OPS_INT, 32, 1};
  ops_device cpu = {OPS_CPU, 0};
  ops_tensor tensors[] = {
      {.data = x, .device = cpu, .ndim = 2, .dtype = f32, .shape = (int64_t[]){3, 2}},
      {.data = indices, .device = cpu, .ndim = 1, .dtype = i32, .shape = (int64_t[]){3}},
      {.data = ids, .device = cpu, .ndim = 1, .dtype = i32, .shape = (int64_t[]){3}},
      {.data = y, .device = cpu, .shape = (int64_t[OPS_MAX_RANK]){0}},
  };
  ops_arg args[] = {{&tensors[0], 1}, {&tensors[1], 1}, {&tensors[2], 1}, {&tensors[3], 1}};
  ops_call call = {.inputs = args, .input_count = 3, .outputs = &args[3], .output_count = 1};

  ops_set_num_threads(2);
  if (ops_sparse_segment_sum_infer(&call) != OPS_OK || ops_sparse_segment_sum_cpu(&call) != OPS_OK)
    return puts(call.message), 1;
  printf("%dx%d: %g %g %g %g\n", (int)tensors[3].shape[0], (int)tensors[3].shape[1], y[0], y[1],
         y[2], y[3]);

  indices[1] = 3;
  if (ops_find("SparseSegmentSum")->cpu(&call) != OPS_INDEX_ERROR)
    return 1;
  puts(call.message);
  return 0;
}
