/* What the emulator's memory and its threads share. */
#ifndef OPS_EMULATOR_DEVICE_H
#define OPS_EMULATOR_DEVICE_H

#include "cuda_runtime.h"

#include <mutex>
#include <stdint.h>

#if defined(__SANITIZE_ADDRESS__)
#define OPS_HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define OPS_HAS_ASAN
#endif
#endif

#ifdef OPS_HAS_ASAN
#include <sanitizer/asan_interface.h>
#define OPS_WITH_ASAN(call) call
#else
#define OPS_WITH_ASAN(call) (void)0
#endif

#define OPS_EMULATED_SHARED_BYTES (100 << 10)

/* While one exists, its thread has the device to itself, and device memory can be touched. */
class ops_device_access {
public:
  ops_device_access();
  ~ops_device_access();

private:
  std::lock_guard<std::mutex> lock;
};

/* Whether the last block and thread go first. OPS_EMULATOR_ORDER is `forward`, `reverse`, or
 * `alternate`, which turns round with each new stream. */
bool ops_emulator_is_reversed();

/* For tests to read and to clear. */
struct ops_emulator_counts {
  int64_t launches, most_threads, waits, blocks_of_memory, products;
};
extern "C" __attribute__((visibility("default"))) ops_emulator_counts ops_emulated;

#endif
