/* Captures a call that has a check, and reads its status word after each replay. Without a card, it
 * only sees that the call is refused. */
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <string.h>

#include "oplib_ops.h"
#include "ops_cuda.h"

#define REQUIRE(holds)                                                                             \
  if (!(holds))                                                                                    \
  return printf("line %d failed: %s\n", __LINE__, call.message), 1

int main(void) {
  int32_t numbers[3][4] = {{7, 8, 9, -10}, {4, 4, 5, 3}};
  ops_tensor tensors[3];
  for (int n = 0; n < 3; n++)
    tensors[n] = (ops_tensor){.device = {OPS_CUDA, 0}, .ndim = 1, .dtype = {OPS_INT, 32, 1}};
  int64_t length = 4;
  ops_arg args[] = {{&tensors[0], 1}, {&tensors[1], 1}, {&tensors[2], 1}};
  ops_call call = {.inputs = args, .input_count = 2, .outputs = &args[2], .output_count = 1};

  void *memory;
  if (cudaMalloc(&memory, OPS_STATUS_WORD_SIZE + sizeof numbers) != cudaSuccess) {
    REQUIRE(ops_mod_cuda(&call, NULL) == OPS_DEVICE_ERROR);
    return printf("There is no card. %s\n", call.message), 0;
  }
  call.status_word = memory;
  char *on_card = (char *)memory + OPS_STATUS_WORD_SIZE;
  for (int n = 0; n < 3; n++) {
    tensors[n].data = on_card + n * sizeof numbers[0];
    tensors[n].shape = &length;
  }

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  REQUIRE(!cudaStreamCreate(&stream) &&
          !cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  REQUIRE(ops_mod_cuda(&call, stream) == OPS_OK);
  REQUIRE(!cudaStreamEndCapture(stream, &graph) && !cudaGraphInstantiate(&replay, graph, 0));

  for (int32_t divisor = 0; divisor <= 5; divisor += 5) {
    numbers[1][2] = divisor;
    REQUIRE(!cudaMemcpy(on_card, numbers, sizeof numbers, cudaMemcpyHostToDevice));
    REQUIRE(!cudaGraphLaunch(replay, stream));
    REQUIRE(ops_cuda_status(&call, stream) == (divisor ? OPS_OK : OPS_ZERO_DIVISION));
    REQUIRE(strcmp(call.message, divisor ? "" : "Mod: integer division by zero") == 0);
  }
  REQUIRE(!cudaMemcpy(numbers, on_card, sizeof numbers, cudaMemcpyDeviceToHost));
  REQUIRE(memcmp(numbers[2], (int32_t[]){3, 0, 4, -1}, sizeof numbers[2]) == 0);
  return puts("A graph replayed the call, and its status word told the error."), 0;
}
