/* Runs a block's threads as fibers, each until it waits or ends. A missing barrier shows in one
 * order of the threads or in the other. */
#undef _FORTIFY_SOURCE /* Its longjmp refuses to change stacks. */
#include "device.h"

#include <algorithm>
#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <vector>

dim3 threadIdx, blockIdx, blockDim;

namespace {

const unsigned WARP = 32, MOST_THREADS = 1024;
const size_t STACK_SIZE = 1 << 20, GUARD_SIZE = 1 << 16;

/* ucontext only starts a fiber: swapcontext makes a system call each time, and longjmp does not. */
struct fiber {
  jmp_buf place;
  const void *stack;
  size_t stack_size;
  bool is_done;
  unsigned offered; /* To a shuffle. */
};

struct barrier {
  unsigned waiting, round;
};

fiber scheduler, fibers[MOST_THREADS];
barrier of_block, of_lanes[MOST_THREADS];
void (*thread_function)(const void *);
const void *thread_arguments;
char *shared_memory;
bool has_moved;
thread_local bool is_in_kernel;

void switch_between(fiber &from, fiber &to, const ucontext_t *start = nullptr) {
  [[maybe_unused]] void *fake_stack = nullptr;
  OPS_WITH_ASAN(__sanitizer_start_switch_fiber(&fake_stack, to.stack, to.stack_size));
  if (!_setjmp(from.place)) {
    if (start)
      setcontext(start);
    _longjmp(to.place, 1);
  }
  /* A fiber is always resumed by the scheduler, whose stack is that of the launching thread. */
  OPS_WITH_ASAN(__sanitizer_finish_switch_fiber(fake_stack, &to.stack, &to.stack_size));
}

void run_fiber() {
  OPS_WITH_ASAN(__sanitizer_finish_switch_fiber(nullptr, &scheduler.stack, &scheduler.stack_size));
  for (fiber &self = fibers[threadIdx.x];;) {
    thread_function(thread_arguments);
    self.is_done = has_moved = true;
    switch_between(self, scheduler);
  }
}

bool resume(fiber &it) {
  if (it.stack) {
    switch_between(scheduler, it);
    return true;
  }
  void *stack = mmap(nullptr, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (stack == MAP_FAILED)
    return false;
  mprotect(stack, GUARD_SIZE, PROT_NONE);
  static ucontext_t start;
  getcontext(&start);
  it.stack = start.uc_stack.ss_sp = stack;
  it.stack_size = start.uc_stack.ss_size = STACK_SIZE;
  makecontext(&start, run_fiber, 0);
  switch_between(scheduler, it, &start);
  return true;
}

void wait_at(barrier &it, unsigned count) {
  has_moved = true;
  const unsigned round = it.round;
  if (++it.waiting == count)
    it = {0, round + 1};
  /* The last to come yields too, so that all go on in the chosen order. */
  do
    switch_between(fibers[threadIdx.x], scheduler);
  while (it.round == round);
}

/* Leaves the fibers that are stuck, so that the next launch starts new ones. */
void abandon_block() {
  for (fiber &each : fibers)
    each.stack = nullptr;
  of_block = {};
  std::fill_n(of_lanes, MOST_THREADS, barrier{});
}

cudaError_t run_block(bool is_reversed) {
  for (unsigned at = 0; at < blockDim.x; at++)
    fibers[at].is_done = false;
  for (unsigned running = blockDim.x; running > 0;) {
    has_moved = false;
    for (unsigned at = 0; at < blockDim.x; at++) {
      threadIdx.x = is_reversed ? blockDim.x - 1 - at : at;
      fiber &next = fibers[threadIdx.x];
      if (!next.is_done && resume(next))
        running -= next.is_done;
    }
    if (!has_moved) {
      abandon_block();
      return cudaErrorLaunchFailure;
    }
  }
  return cudaSuccess;
}

} // namespace

void __syncthreads() { wait_at(of_block, blockDim.x); }

int __syncthreads_or(int holds) {
  fibers[threadIdx.x].offered = holds;
  __syncthreads();
  holds = std::any_of(fibers, fibers + blockDim.x, [](const fiber &each) { return each.offered; });
  __syncthreads();
  return holds;
}

int __any_sync(unsigned lanes, int holds) {
  for (int step = 1; step < __builtin_popcount(lanes); step *= 2)
    holds |= (int)__shfl_xor_sync(lanes, (unsigned)holds, step);
  return holds;
}

void __syncwarp(unsigned lanes) {
  const unsigned first = threadIdx.x / WARP * WARP + (unsigned)__builtin_ctz(lanes);
  const bool is_named = lanes >> threadIdx.x % WARP & 1;
  wait_at(of_lanes[first], is_named ? (unsigned)__builtin_popcount(lanes) : 0);
}

unsigned __shfl_xor_sync(unsigned lanes, unsigned value, int step) {
  fibers[threadIdx.x].offered = value;
  __syncwarp(lanes);
  const unsigned other = threadIdx.x ^ (unsigned)step;
  value = lanes >> other % WARP & 1 ? fibers[other].offered : ~0u;
  __syncwarp(lanes);
  return value;
}

char *ops_shared_memory() { return shared_memory; }

bool ops_emulator_is_in_kernel() { return is_in_kernel; }

cudaError_t ops_emulator_launch(const cudaLaunchConfig_t *config, void (*thread)(const void *),
                                const void *arguments) {
  const unsigned blocks = config->gridDim.x, threads = config->blockDim.x;
  if (!config->stream)
    return cudaErrorInvalidResourceHandle;
  if (blocks == 0 || blocks > INT32_MAX || threads == 0 || threads > MOST_THREADS ||
      config->dynamicSmemBytes > OPS_EMULATED_SHARED_BYTES)
    return cudaErrorInvalidConfiguration;

  ops_device_access access;
  const bool is_reversed = ops_emulator_is_reversed();
  ops_emulated.launches++;
  ops_emulated.most_threads = std::max(ops_emulated.most_threads, (int64_t)blocks * threads);
  thread_function = thread;
  thread_arguments = arguments;
  blockDim = config->blockDim;
  is_in_kernel = true;
  std::vector<char> shared(config->dynamicSmemBytes + 1);
  shared_memory = shared.data();
  cudaError_t result = cudaSuccess;
  for (unsigned at = 0; at < blocks && result == cudaSuccess; at++) {
    blockIdx.x = is_reversed ? blocks - 1 - at : at;
    std::fill(shared.begin(), shared.end(), (char)0xff);
    result = run_block(is_reversed);
  }
  is_in_kernel = false;
  return result;
}
