/* Runs a whole-tensor statement: `formula(team, operands' elements...)` for each element of their
 * broadcast, over any strides. */
#ifndef OPS_CUDA_MAP_CUH
#define OPS_CUDA_MAP_CUH

#include "cuda/sums.cuh"

/* Which chunk of which row a thread takes. If a tensor is transposed, a block takes a tile, in
 * which both it and the others have neighbours; the first-level cache turns the tile round. */
template <int N> struct ops_tiling {
  ops_axes<N> axes;
  ops_cut cut;
  i64 rows, count;
  int across_shift, down_shift;
  ops_divisor tiles_across;
  void *data[N];
};

/* Moves the dimension along which a transposed tensor is dense to second place, if there is one. */
template <int N> static bool ops_find_transpose(ops_axes<N> &axes) {
  for (int n = 0; n < N; n++) {
    for (int d = 1; d < axes.rank && ops_abs(i64, axes.strides[0][n]) > 1; d++) {
      if (ops_abs(i64, axes.strides[d][n]) == 1) {
        for (; d > 1; d--) {
          std::swap(axes.strides[d], axes.strides[d - 1]);
          std::swap(axes.shape[d], axes.shape[d - 1]);
        }
        axes.finish();
        return true;
      }
    }
  }
  return false;
}

template <int N>
static __attribute__((noinline)) ops_tiling<N>
ops_plan_tiles(const ops_axes<N> &axes, const ops_view *const (&views)[N], int width) {
  ops_tiling<N> tiling = {};
  tiling.axes = axes;
  tiling.cut = ops_cut_of(axes.size, axes.shape[0].value, width);
  tiling.rows = tiling.cut.count / tiling.cut.chunks.value;
  if (ops_find_transpose(tiling.axes)) {
    tiling.down_shift = (int)ops_minimum(i64, ops_log2_above(tiling.rows), 6);
    tiling.across_shift = (int)ops_minimum(i64, ops_log2_above(tiling.cut.chunks.value),
                                           ops_maximum(i64, 2, 5 - tiling.down_shift));
  }
  tiling.tiles_across =
      ops_divisor_of(ops_pieces(tiling.cut.chunks.value, 1 << tiling.across_shift));
  const i64 tiles = tiling.tiles_across.value * ops_pieces(tiling.rows, 1 << tiling.down_shift);
  tiling.count = ops_size_times(tiles, 1 << (tiling.across_shift + tiling.down_shift));
  for (int n = 0; n < N; n++)
    tiling.data[n] = views[n]->data;
  return tiling;
}

namespace {

template <class Formula, class Numbers, class... Operands> struct ops_map_step;

template <class Formula, int... Number, class... Operands>
struct ops_map_step<Formula, std::integer_sequence<int, Number...>, Operands...> {
  static constexpr int width = ops_vector_width<typename Operands::stored...>;
  using chunk_type = ops_chunk<width>;
  Formula formula;
  ops_tiling<sizeof...(Operands)> tiling;

  __device__ void operator()(ops_team &team, i64 at) const {
    ops_offsets<sizeof...(Operands)> row_start = {};
    if (tiling.axes.rank > 1) {
      const i64 tile = at >> (tiling.across_shift + tiling.down_shift);
      const int across = (int)at & ((1 << tiling.across_shift) - 1);
      const int down = (int)at >> tiling.across_shift & ((1 << tiling.down_shift) - 1);
      const i64 row = tiling.tiles_across.quotient(tile) << tiling.down_shift | down;
      at = tiling.tiles_across.remainder(tile) << tiling.across_shift | across;
      if (row >= tiling.rows || at >= tiling.cut.chunks.value)
        return;
      row_start = tiling.axes.template locate<1>(row);
    }
    const chunk_type chunk = tiling.cut.template in_row<width>(at);
    const i64 *strides = tiling.axes.strides[0];
    apply(team, chunk,
          ops_slot<Operands, chunk_type>(chunk, tiling.data[Number],
                                         row_start.of[Number] + chunk.first * strides[Number],
                                         strides[Number], 0)...);
  }

  __device__ void apply(ops_team &team, const chunk_type &chunk,
                        ops_slot<Operands, chunk_type> &&...slots) const {
    ops_for_each(item, chunk) { formula(team, slots.items[item]...); }
    (slots.store(chunk), ...);
  }
};

template <class Formula, int... Number, class... Operands>
ops_status ops_map_numbered(ops_kernel *kernel, bool has_checks, const Formula &formula,
                            std::integer_sequence<int, Number...> numbers, Operands... operands) {
  constexpr int count = sizeof...(Operands);
  constexpr u64 written = (((u64)(Operands::use == OPS_USE_WRITE) << Number) | ...);
  const ops_view *const views[] = {&operands.view...};
  const ops_sweep<count> sweep = ops_plan_sweep(-1, written, views);
  if (!sweep.broadcasts || !sweep.fits)
    return ops_fail(kernel, OPS_VALUE_ERROR,
                    sweep.broadcasts ? OPS_DOES_NOT_FIT : OPS_DO_NOT_BROADCAST, 0, 0);

  const u64 summed =
      (((u64)(Operands::is_added && operands.view.size != sweep.elements.size) << Number) | ...);
  if (summed) {
    (ops_sum_operand<Number, Operands, Formula, decltype(numbers), Operands...>(
         kernel, has_checks, formula, views, summed),
     ...);
    return kernel->status;
  }
  using step = ops_map_step<Formula, decltype(numbers), Operands...>;
  const ops_tiling<count> tiling = ops_plan_tiles(sweep.elements, views, step::width);
  OPS_TRY(ops_watch(kernel, has_checks));
  return ops_spawn(kernel, ops_grid_for(tiling.count), step{formula, tiling});
}

template <class Formula, class... Operands>
ops_status ops_map(ops_kernel *kernel, bool has_checks, const Formula &formula,
                   Operands... operands) {
  return ops_map_numbered(kernel, has_checks, formula,
                          std::make_integer_sequence<int, sizeof...(Operands)>(), operands...);
}

} // namespace

#endif
