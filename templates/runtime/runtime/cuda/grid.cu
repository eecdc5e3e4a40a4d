#include "cuda/grid.cuh"

/* Beyond these, a grid is launched again for the rest. */
#ifndef OPS_MOST_THREADS
#define OPS_MOST_THREADS (1 << 26)
#endif
static constexpr i64 MOST_POOL_BYTES = 1 << 28;

/* Every card gives a block this much without being asked, beside what `combine` uses. */
static constexpr i64 USUAL_SHARED_BYTES = 44 << 10, RESERVED_SHARED_BYTES = 4 << 10;

/* Whether a block of `function` can have that much shared memory, and still leave enough threads
 * running to hide the latency of loads. */
static bool grant_shared_memory(ops_kernel *kernel, const void *function, i64 threads, i64 bytes) {
  if (bytes > threads * 256)
    return false;
  if (bytes <= USUAL_SHARED_BYTES)
    return true;
  int most = 0;
  ops_checked(kernel, cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin,
                                             kernel->device));
  most -= RESERVED_SHARED_BYTES;
  /* Always the most, since other threads may be launching the same function. */
  return bytes <= most &&
         ops_checked(kernel,
                     cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                          most)) == OPS_OK;
}

ops_status ops_plan_launch(ops_kernel *kernel, const void *function, i64 count, i64 width,
                           i64 scratch, ops_memory &pool, ops_start &start,
                           cudaLaunchConfig_t &config) {
  i64 teams = ops_minimum(i64, count, OPS_MOST_THREADS / width);
  const i64 block = width > OPS_WARP ? width : ops_minimum(i64, teams * width, OPS_BLOCK);
  const i64 shared_bytes = ops_size_times(block / width, scratch);
  config = {};
  start = {};
  if (grant_shared_memory(kernel, function, block, shared_bytes)) {
    config.dynamicSmemBytes = (size_t)shared_bytes;
  } else {
    teams = ops_minimum(i64, teams, ops_maximum(i64, MOST_POOL_BYTES / scratch, 1));
    start.pool = pool.take<char>(ops_size_times(teams, scratch));
  }
  kernel->watcher.launch++;
  start = {0,
           teams,
           scratch,
           start.pool,
           ops_log2_above(width),
           kernel->has_launched_checks,
           kernel->watcher};
  config.gridDim.x = (unsigned)ops_pieces(teams * width, block);
  config.blockDim.x = (unsigned)block;
  config.gridDim.y = config.gridDim.z = config.blockDim.y = config.blockDim.z = 1;
  config.stream = kernel->stream;
  return kernel->status;
}
