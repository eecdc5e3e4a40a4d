/* Runs the calls that it reads from stdin, for a test that cannot load the library itself.
 *
 * A number is an int64; a word is its length and bytes; a tensor is its dtype's code and bits, its
 * rank, dimensions and data. A call is an op's name, then the count and the items of its inputs and
 * of its bool attrs, then the count of its outputs. The answer is a status, and the outputs.
 */
#include "ops_api.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST = 8, WORD_SIZE = 64 };

static void read_bytes(void *to, size_t size) {
  if (fread(to, 1, size, stdin) != size)
    exit(0);
}

static int64_t read_number(void) {
  int64_t number;
  read_bytes(&number, sizeof number);
  return number;
}

static void write_number(int64_t number) { fwrite(&number, sizeof number, 1, stdout); }

static char *read_word(char *to) {
  const int64_t length = read_number();
  read_bytes(to, (size_t)length);
  to[length] = '\0';
  return to;
}

static size_t bytes_of(const ops_tensor *tensor) {
  size_t bytes = tensor->dtype.bits / 8;
  for (int d = 0; d < tensor->ndim; d++)
    bytes *= (size_t)tensor->shape[d];
  return bytes;
}

static void read_tensor(ops_tensor *tensor) {
  tensor->dtype.code = (uint8_t)read_number();
  tensor->dtype.bits = (uint8_t)read_number();
  tensor->dtype.lanes = 1;
  tensor->ndim = (int32_t)read_number();
  read_bytes(tensor->shape, (size_t)tensor->ndim * sizeof(int64_t));
  read_bytes(tensor->data = malloc(bytes_of(tensor) + 1), bytes_of(tensor));
}

static void write_tensor(const ops_tensor *tensor) {
  write_number(tensor->dtype.code);
  write_number(tensor->dtype.bits);
  write_number(tensor->ndim);
  fwrite(tensor->shape, sizeof(int64_t), (size_t)tensor->ndim, stdout);
  fwrite(tensor->data, 1, bytes_of(tensor), stdout);
}

static ops_status provide_outputs(ops_call *call) {
  for (int n = 0; n < call->output_count; n++)
    if (!(call->outputs[n].tensors->data = malloc(bytes_of(call->outputs[n].tensors) + 1)))
      return OPS_MEMORY_ERROR;
  return OPS_OK;
}

static void serve_call(void) {
  char words[MOST + 1][WORD_SIZE];
  int64_t shapes[2 * MOST][OPS_MAX_RANK];
  ops_tensor tensors[2 * MOST];
  ops_arg args[2 * MOST];
  ops_attr attrs[MOST];
  for (int n = 0; n < 2 * MOST; n++) {
    tensors[n] = (ops_tensor){.device = {OPS_CPU, 0}, .shape = shapes[n]};
    args[n] = (ops_arg){&tensors[n], 1};
  }
  ops_call call = {
      .inputs = args, .attrs = attrs, .outputs = &args[MOST], .provide_outputs = provide_outputs};

  const ops_entry *entry = ops_find(read_word(words[MOST]));
  call.input_count = (int32_t)read_number();
  for (int n = 0; n < call.input_count; n++)
    read_tensor(&tensors[n]);
  call.attr_count = (int32_t)read_number();
  for (int n = 0; n < call.attr_count; n++) {
    attrs[n] = (ops_attr){.name = read_word(words[n]), .kind = OPS_ATTR_BOOL};
    attrs[n].integer = read_number();
  }
  call.output_count = (int32_t)read_number();

  const ops_status status = entry->cpu(&call);
  write_number(status);
  for (int n = 0; n < call.output_count && status == OPS_OK; n++)
    write_tensor(&tensors[MOST + n]);
  fflush(stdout);
  for (int n = 0; n < 2 * MOST; n++)
    free(tensors[n].data);
}

int main(void) {
  for (;;)
    serve_call();
}
