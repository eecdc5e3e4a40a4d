#include "cuda/sort.cuh"

#include "cuda/grid.cuh"

#include <cub/device/device_radix_sort.cuh>

void ops_sort(ops_kernel *kernel, const u32 *keys, u32 *sorted, i64 *order, i64 count) {
  if (count <= 0)
    return;
  ops_memory places_memory(kernel), room(kernel);
  i64 *places = places_memory.take<i64>(count);
  const auto number = [=] __device__(ops_team &, i64 at) { places[at] = at; };
  size_t size = 0;
  const auto sort = [&](void *workspace) {
    return ops_checked(kernel, cub::DeviceRadixSort::SortPairs(workspace, size, keys, sorted,
                                                               (const i64 *)places, order, count, 0,
                                                               32, kernel->stream));
  };
  /* Without a workspace, it only says how much it needs. */
  if (ops_spawn(kernel, ops_grid_for(count), number) != OPS_OK || sort(nullptr) != OPS_OK)
    return;
  if (void *workspace = room.take((i64)size, 1))
    sort(workspace);
}
