/* Lets the shape rules read value-dependent inputs that are on the device. */
#ifndef OPS_CUDA_VALUES_CUH
#define OPS_CUDA_VALUES_CUH

#include "cuda/describe.h"
#include "cuda/state.cuh"

/* Rules often read just the ends of a long tensor, so it is fetched an element at a time until that
 * has cost as much as fetching all of it would. */
class ops_device_reader : public opsi_reader {
public:
  explicit ops_device_reader(ops_kernel *kernel) : opsi_reader{read_from}, kernel(kernel) {}

  /* A tensor that is malformed is left for the rules to refuse. */
  void offer(const ops_tensor &tensor) {
    ops_view view;
    if (!ops_describe(&tensor, &view) || view.size == 0)
      return;
    if (void *room = ops_keep_on_host(kernel, 1, sizeof(region)))
      regions = &(*(region *)room = {regions, ops_span_of(&view), 0, nullptr});
  }

  /* What went wrong, kept apart since the rules go on and may write a message of their own. */
  char message[OPS_MESSAGE_SIZE];

private:
  enum { BYTES_WORTH_A_WAIT = 32 << 10 };
  struct region {
    region *next;
    ops_span span;
    size_t reads;
    char *copy;
  };

  ops_kernel *kernel;
  region *regions = nullptr;

  static void read_from(opsi_reader *self, void *to, const char *from, size_t size) {
    ops_device_reader &reader = *static_cast<ops_device_reader *>(self);
    memset(to, 0, size);
    if (reader.kernel->status == OPS_OK && reader.fetch(to, from, size) != OPS_OK)
      strcpy(reader.message, reader.kernel->frame->call->message);
  }

  ops_status fetch(void *to, const char *from, size_t size) {
    const uintptr_t address = (uintptr_t)from;
    region *home = regions;
    while (home && !(home->span.begin <= address && address + size <= home->span.end))
      home = home->next;
    const size_t bytes = home ? home->span.end - home->span.begin : 0;
    if (!home || (!home->copy && bytes / BYTES_WORTH_A_WAIT >= ++home->reads))
      return ops_fetch(kernel, to, from, size);
    if (!home->copy) {
      home->copy = (char *)ops_keep_on_host(kernel, (i64)bytes, 1);
      OPS_TRY(kernel->status);
      OPS_TRY(ops_fetch(kernel, home->copy, (const void *)home->span.begin, bytes));
    }
    memcpy(to, home->copy + (address - home->span.begin), size);
    return OPS_OK;
  }
};

#endif
