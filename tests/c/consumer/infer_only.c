/* Infers a shape with a symbol in it, linking no kernel. */
#include <stdio.h>

#include "ops_api.h"

int main(void) {
  const ops_entry *op = ops_find("nn.Bool");
  if (!op || op->cpu || ops_find("Bool") || ops_find("") || ops_find(NULL))
    return 1;
  int64_t shape[OPS_MAX_RANK];
  ops_tensor x = {.ndim = 1, .dtype = {OPS_FLOAT, 32, 1}, .shape = (int64_t[]){OPS_FIRST_SYMBOL}};
  ops_tensor y = {.shape = shape};
  ops_arg input = {&x, 1}, output = {&y, 1};
  ops_call call = {.inputs = &input, .input_count = 1, .outputs = &output, .output_count = 1};
  if (op->infer(&call) > OPS_UNKNOWN)
    return puts(call.message), 1;
  printf("%d: %d %d\n", (int)y.ndim, (int)shape[0], (int)shape[1]);
  return 0;
}
