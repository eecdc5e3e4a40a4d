/* Sizes and starts launches. Sizes follow from shapes alone, and so then do the bits of a sum. */
#ifndef OPS_CUDA_GRID_CUH
#define OPS_CUDA_GRID_CUH

#include "cuda/team.cuh"

#define OPS_ENOUGH_THREADS (1 << 17) /* To keep a large card busy. */
#define OPS_MOST_THREADS (1 << 20)   /* Beyond this, each team takes several iterations. */

struct ops_grid {
  i64 count, teams;
  int width;
};

/* For `count` iterations, each of which needs that many items of scratch. */
static inline ops_grid ops_grid_for(i64 count, i64 width, i64 scratch) {
  const i64 most_scratch = 1 << 25;
  i64 teams =
      ops_minimum(i64, OPS_MOST_THREADS / width, most_scratch / (scratch > 0 ? scratch : 1));
  count = ops_maximum(i64, count, 0);
  return {count, ops_minimum(i64, count, ops_maximum(i64, teams, 1)), (int)width};
}

/* How many lanes share an inner loop of that length. If it is strided, neighbouring threads had
 * better take neighbouring rows, as long as there are enough of those. */
static inline i64 ops_team_width(i64 rows, i64 length, bool is_strided) {
  i64 width = is_strided ? 1 : length < 16 * OPS_BLOCK ? OPS_WARP : OPS_BLOCK;
  while (width < OPS_BLOCK && rows < OPS_ENOUGH_THREADS / 4 / width)
    width *= 2;
  while (width > 1 && width > length / 2)
    width /= 2;
  return width;
}

/* Into how many parts to cut each of `rows` reductions, given the least that is worth a part. */
static inline i64 ops_parts_for(i64 rows, i64 length, i64 least) {
  const i64 most = least < OPS_BLOCK ? OPS_ENOUGH_THREADS / 4 : OPS_ENOUGH_THREADS / OPS_WARP;
  return ops_maximum(i64, 1, ops_minimum(i64, length / least, most / (rows > 1 ? rows : 1)));
}

/* The same, when each part sums into its own copy of that many elements. */
static inline i64 ops_copies_for(i64 length, i64 elements) {
  const i64 most_elements = 1 << 24, most = most_elements / (elements > 1 ? elements : 1);
  return ops_maximum(i64, 1, ops_minimum(i64, ops_parts_for(1, length, 32), most));
}

namespace {

template <class Step>
__global__ void __launch_bounds__(OPS_BLOCK)
    ops_each(const __grid_constant__ Step step, ops_grid grid, ops_fault *fault,
             unsigned long long launch) {
  /* This launch's own fault may appear at any moment, and a team must agree on whether to stop. */
  const unsigned long long failed = fault ? *(volatile unsigned long long *)&fault->launch : 0;
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x, width = (unsigned)grid.width;
  ops_team team = {thread / width, (int)(thread % width), grid.width, fault, launch, false};
  if ((failed && failed != launch) || team.number >= grid.teams)
    return;
  for (i64 at = team.number; at < grid.count; at += grid.teams)
    step(team, at);
}

/* Queues `step(team, at)` for each iteration of the grid. */
template <class Step> ops_status ops_spawn(ops_kernel *kernel, ops_grid grid, const Step &step) {
  if (grid.count == 0 || kernel->status != OPS_OK)
    return kernel->status;
  const i64 threads = grid.teams * grid.width;
  const i64 block = grid.width > OPS_WARP ? grid.width : ops_minimum(i64, threads, OPS_BLOCK);
  cudaLaunchConfig_t config = {};
  config.gridDim.x = (unsigned)ops_pieces(threads, block);
  config.blockDim.x = (unsigned)block;
  config.gridDim.y = config.gridDim.z = config.blockDim.y = config.blockDim.z = 1;
  config.stream = kernel->stream;
  return ops_checked(kernel, cudaLaunchKernelEx(&config, ops_each<Step>, step, grid, kernel->fault,
                                                ++kernel->launches));
}

} // namespace

#endif
