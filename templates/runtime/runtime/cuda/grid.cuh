/* Sizes and starts launches. Sizes follow from shapes alone, and so then do the bits of a sum. */
#ifndef OPS_CUDA_GRID_CUH
#define OPS_CUDA_GRID_CUH

#include "cuda/divisor.cuh"
#include "cuda/team.cuh"

#include <initializer_list>

#define OPS_BLOCK 256
#define OPS_ENOUGH_THREADS (1 << 17) /* To keep a large card busy. */

/* `count` iterations, each with a team of that width and that many bytes of scratch. A kernel for
 * wider blocks has fewer registers, so `Widest` is part of its type. */
template <int Widest> struct ops_grid {
  i64 count, width, scratch;
};

static inline ops_grid<OPS_BLOCK> ops_grid_for(i64 count, i64 width = 1, i64 scratch = 0) {
  return {count, width, scratch};
}

template <int Widest> struct ops_width {
  i64 lanes;
};

template <int Widest>
static ops_grid<Widest> ops_grid_for(i64 count, ops_width<Widest> width, i64 scratch = 0) {
  return {count, width.lanes, scratch};
}

/* How many lanes share an inner loop of that length. If it is strided, neighbouring threads had
 * better take neighbouring rows, as long as there are enough of those. */
static inline i64 ops_team_width(i64 rows, i64 length, bool is_strided) {
  i64 width = is_strided || length < OPS_WARP / 2 ? 1
              : length < 16 * OPS_BLOCK           ? OPS_WARP
                                                  : OPS_BLOCK;
  while (width < OPS_BLOCK && rows < OPS_ENOUGH_THREADS / 4 / width)
    width *= 2;
  while (width > 1 && width > length / 2)
    width /= 2;
  return width;
}

/* The same, if a lane takes a chunk at a time. With a turn or two for each lane, the rows in flight
 * fit in the first-level cache, and later passes over them are served from there. */
template <class Chunk>
static ops_width<Chunk::widest_team> ops_chunked_width(i64 rows, i64 length, bool is_strided) {
  i64 width = (i64)1 << ops_log2_above(ops_pieces(length, Chunk::size));
  width = width > OPS_BLOCK ? width / 2 : width;
  width = is_strided ? 1 : ops_minimum(i64, ops_maximum(i64, width, 4), Chunk::widest_team);
  while (width < Chunk::widest_team && rows < OPS_ENOUGH_THREADS / 4 / width)
    width *= 2;
  while (width > 1 && width > length / 3)
    width /= 2;
  return {width};
}

/* Into how many parts to cut each of `rows` reductions, given the least that is worth a part. */
static inline i64 ops_parts_for(i64 rows, i64 length, i64 least) {
  const i64 most = least < OPS_BLOCK ? OPS_ENOUGH_THREADS : OPS_ENOUGH_THREADS / OPS_WARP;
  return ops_maximum(i64, 1, ops_minimum(i64, length / least, most / (rows > 1 ? rows : 1)));
}

/* The same, when each part sums into its own copy of that many elements. */
static inline i64 ops_copies_for(i64 length, i64 elements) {
  const i64 most_elements = 1 << 24, most = most_elements / (elements > 1 ? elements : 1);
  return ops_maximum(i64, 1, ops_minimum(i64, ops_parts_for(4, length, 32), most));
}

/* Whether there is room for enough such copies. */
static inline bool ops_suits_copies(i64 elements) { return elements <= 1 << 12; }

/* What a kernel is told, besides its step. */
struct ops_start {
  i64 first, teams, scratch;
  char *pool; /* The teams' scratch, or NULL if that is in shared memory. */
  int shift;
  bool follows_checks;
  ops_watcher watcher;
};

/* Fills in both for a launch of `function`. `pool` holds its scratch if shared memory cannot. */
ops_status ops_plan_launch(ops_kernel *kernel, const void *function, i64 count, i64 width,
                           i64 scratch, ops_memory &pool, ops_start &start,
                           cudaLaunchConfig_t &config);

#ifndef OPS_EMULATED
static inline __device__ char *ops_shared_memory() {
  extern __shared__ __align__(16) char memory[];
  return memory;
}
#endif

namespace {

/* Unless told that one block is enough, the compiler spills registers to fit more. */
template <int Widest, class Step>
__global__ void __launch_bounds__(Widest, 1)
    ops_each(const __grid_constant__ Step step, const __grid_constant__ ops_start start) {
  /* This launch's own fault may appear at any moment, and a team must agree on whether to stop. */
  const unsigned long long failed = start.follows_checks ? start.watcher.fault->launch : 0;
  const unsigned number = (blockIdx.x * blockDim.x + threadIdx.x) >> start.shift;
  if ((failed && failed != start.watcher.launch) || number >= start.teams)
    return;
  const int width = 1 << start.shift;
  char *scratch = start.pool ? start.pool + number * start.scratch
                             : ops_shared_memory() + (threadIdx.x >> start.shift) * start.scratch;
  ops_team team = {(int)threadIdx.x & (width - 1), width, start.shift, scratch, start.watcher};
  step(team, start.first + number);
}

/* Queues `step(team, at)` for each iteration of the grid. */
template <int Widest, class Step>
ops_status ops_spawn(ops_kernel *kernel, ops_grid<Widest> grid, const Step &step) {
  if (grid.count <= 0 || kernel->status != OPS_OK)
    return kernel->status;
  const auto function = ops_each<Widest, Step>;
  ops_memory pool(kernel);
  ops_start start;
  cudaLaunchConfig_t config;
  OPS_TRY(ops_plan_launch(kernel, (const void *)function, grid.count, grid.width, grid.scratch,
                          pool, start, config));
  /* A loop in the kernel would cost registers, for all that the compiler moves ahead of it. */
  for (; start.first < grid.count; start.first += start.teams) {
    start.teams = ops_minimum(i64, start.teams, grid.count - start.first);
    OPS_TRY(ops_checked(kernel, cudaLaunchKernelEx(&config, function, step, start)));
  }
  return ops_launched(kernel);
}

template <class Step> struct ops_with_short_tuples {
  Step step;
  __device__ void operator()(ops_team &team, i64 at) const {
    team.has_short_tuples = true;
    step(team, at);
  }
};

/* The same for a step that does arithmetic on tuples of those lengths. */
template <int Widest, class Step>
ops_status ops_spawn(ops_kernel *kernel, ops_grid<Widest> grid, const Step &step,
                     std::initializer_list<i64> lengths) {
  bool are_short = true;
  for (i64 length : lengths)
    are_short &= length <= OPS_SHORT_TUPLE;
  return are_short ? ops_spawn(kernel, grid, ops_with_short_tuples<Step>{step})
                   : ops_spawn(kernel, grid, step);
}

} // namespace

#endif
