/* A whole-tensor `+=` whose target is broadcast. Each element of the target sums its own terms, so
 * no two threads meet and the bits are the same on every run. */
#ifndef OPS_CUDA_SUMS_CUH
#define OPS_CUDA_SUMS_CUH

#include "cuda/grid.cuh"
#include "cuda/operands.cuh"
#include "cuda/sweep.cuh"
#include "kernel/layout.h"

#include <utility>

/* How the work is shared. An *owner* is one element of the target, with chunks along its terms; or,
 * where the terms are strided, a chunk of neighbouring elements. Its team goes through the terms a
 * *turn* at a time, and several teams take alternate turns if the owners are few. */
struct ops_sum_shares {
  bool is_strided;
  ops_cut cut; /* Of the elements, into owners. */
  ops_divisor owners, turns_in_line;
  i64 line_length, turn_length, turns, parts, width;
};

/* The terms come in lines: runs along their fastest dimension. */
ops_sum_shares ops_share_sums(i64 elements, i64 row_length, i64 terms, i64 line_length,
                              bool is_strided, int width, int vectors);

/* Adds up `parts` over its first dimension, into `target`. */
ops_status ops_merge_parts(ops_kernel *kernel, const ops_view &parts, const ops_view &target,
                           ops_use use);

template <int N> struct ops_sum_plan {
  ops_axes<N> elements, terms;
  ops_sum_shares shares;
  int summed;
  u64 carried; /* A bit for each other tensor that this pass stores. */
  void *data[N], *partials;
};

template <int N>
static __attribute__((noinline)) ops_status ops_merge_partials(ops_kernel *kernel,
                                                               const ops_sum_plan<N> &plan,
                                                               ops_type type, ops_type summing,
                                                               ops_use use) {
  const int rank = plan.elements.rank;
  ops_view target = {plan.data[plan.summed], type, rank, plan.elements.size, {}, {}};
  ops_view parts = {plan.partials, summing, rank + 1, target.size * plan.shares.parts, {}, {}};
  parts.shape[0] = plan.shares.parts;
  for (int d = 0; d < rank; d++) {
    parts.shape[rank - d] = target.shape[rank - 1 - d] = plan.elements.shape[d].value;
    target.strides[rank - 1 - d] = plan.elements.strides[d][plan.summed];
  }
  ops_set_dense_strides(&parts);
  return ops_merge_parts(kernel, parts, target, use);
}

namespace {

/* One kernel serves all the operands that are of the same kind as `Target`. */
template <class Target, class Formula, class Numbers, class... Operands> struct ops_sum_step;

template <class Target, class Formula, int... Number, class... Operands>
struct ops_sum_step<Target, Formula, std::integer_sequence<int, Number...>, Operands...> {
  using sum = typename Target::sum;
  static constexpr int count = sizeof...(Operands);
  static constexpr int reads = ((Operands::use == OPS_USE_READ) + ...);
  static constexpr bool may_carry = count - reads > 1;
  /* A few loads in flight hide their latency. Integers are not worth as much code. */
  static constexpr bool is_lean = !std::is_floating_point_v<sum>;
  static constexpr int width =
      ops_least(ops_vector_width<typename Operands::stored...>, is_lean ? 4 : 8);
  static constexpr int vectors = is_lean || may_carry || reads > 2 ? 1 : reads == 2 ? 2 : 4;
  using chunk_type = ops_chunk<width, vectors>;

  Formula formula;
  ops_sum_plan<count> plan;

  __device__ void operator()(ops_team &team, i64 at) const {
    const ops_sum_shares &shares = plan.shares;
    const i64 part = shares.owners.quotient(at), owner = shares.owners.remainder(at);
    const i64 row = shares.cut.row(owner);
    ops_chunk<width> own = {shares.cut.chunks.remainder(owner), 0, 0, 1, false};
    if (shares.is_strided)
      own = shares.cut.template in_row<width>(own.first);
    ops_offsets<count> first = plan.elements.template locate<1>(row);
    const i64 *across = plan.elements.strides[0], *down = plan.terms.strides[0];
    const i64 *along = shares.is_strided ? across : down;
    ((first.of[Number] += own.first * across[Number]), ...);

    typename Target::total totals[width] = {};
#pragma unroll 1
    for (i64 turn = part; turn < shares.turns; turn += shares.parts) {
      ops_offsets<count> line = first;
      i64 start = turn;
      if (plan.terms.rank > 1) {
        line = plan.terms.template locate<1>(shares.turns_in_line.quotient(turn), first);
        start = shares.turns_in_line.remainder(turn);
      }
      const chunk_type chunk = chunk_at(team, own, start * shares.turn_length);
      add(team, chunk, totals,
          ops_slot<Operands, chunk_type>(chunk, plan.data[Number],
                                         line.of[Number] + chunk.first * down[Number],
                                         along[Number], down[Number])...);
    }
    finish(team, totals, own, part * plan.elements.size + row * shares.cut.length,
           ((plan.summed == Number ? first.of[Number] : 0) + ...));
  }

  __device__ chunk_type chunk_at(const ops_team &team, const ops_chunk<width> &own,
                                 i64 start) const {
    if (!plan.shares.is_strided)
      return chunk_type::of_lane(team, start, plan.shares.line_length);
    chunk_type chunk = {start + team.lane, own.step, team.width, 0, own.is_gapless};
#pragma unroll
    for (int vector = 0; vector < vectors; vector++)
      if (chunk.first + vector * team.width < plan.shares.line_length)
        chunk.present |= own.present << vector * width;
    return chunk;
  }

  __device__ void add(ops_team &team, const chunk_type &chunk,
                      typename Target::total (&totals)[width],
                      ops_slot<Operands, chunk_type> &&...slots) const {
    sum sums[width] = {};
    ops_for_each(item, chunk) {
      formula(team, slots.items[item]...);
      sum term = {};
      (choose<Number, Operands>(term, slots.items[item]), ...);
      sums[item % width] = ops_plus(sums[item % width], term);
    }
#pragma unroll
    for (int item = 0; item < width; item++)
      totals[item] = Target::add(totals[item], sums[item]);
    if constexpr (may_carry)
      ((plan.carried >> Number & 1 ? slots.store(chunk) : void()), ...);
  }

  template <int Which, class Operand, class Value>
  __device__ void choose(sum &term, const Value &value) const {
    if constexpr (std::is_same_v<Operand, Target>)
      term = !may_carry || plan.summed == Which ? value : term;
  }

  __device__ void finish(const ops_team &team, typename Target::total (&totals)[width],
                         const ops_chunk<width> &own, i64 partial_row, i64 target_first) const {
    sum sums[width], all = {};
#pragma unroll
    for (int item = 0; item < width; item++)
      all = ops_plus(all, sums[item] = Target::value(totals[item]));
    sums[0] = plan.shares.is_strided ? sums[0] : all;
    /* The sums move down one place each time, since registers cannot be subscripted. */
#pragma unroll 1
    for (int item = 0; own.present >> item; item++) {
      const sum result = team.combine<ops_plus<sum>>(sums[0]);
#pragma unroll
      for (int next = 1; next < width; next++)
        sums[next - 1] = sums[next];
      if (!team.leads())
        continue;
      if (plan.shares.parts > 1) {
        ((sum *)plan.partials)[partial_row + own.first + item * own.step] = result;
        continue;
      }
      auto &element =
          ((typename Target::stored *)
               plan.data[plan.summed])[target_first +
                                       item * own.step * plan.elements.strides[0][plan.summed]];
      element = Target::narrow(Target::use == OPS_USE_ADD ? ops_plus(Target::widen(element), result)
                                                          : result);
    }
  }
};

/* Sums into operand `Which`, if it has a bit in `summed`. The last of those also stores the other
 * results, since one of them may replace what the sums read. */
template <int Which, class Target, class Formula, class Numbers, class... Operands>
ops_status ops_sum_operand(ops_kernel *kernel, bool has_checks, const Formula &formula,
                           const ops_view *const (&views)[sizeof...(Operands)], u64 summed) {
  if constexpr (Target::is_added) {
    if (!(summed >> Which & 1))
      return kernel->status;
    using step = ops_sum_step<Target, Formula, Numbers, Operands...>;
    const auto sweep = ops_plan_sweep(Which, 0, views);
    ops_sum_plan<step::count> plan = {};
    plan.elements = sweep.elements;
    plan.terms = sweep.terms;
    plan.shares =
        ops_share_sums(sweep.elements.size, sweep.elements.shape[0].value, sweep.terms.size,
                       sweep.terms.shape[0].value, sweep.is_strided, step::width, step::vectors);
    plan.summed = Which;
    plan.carried = summed >> Which == 1 ? ~summed : 0;
    for (int n = 0; n < step::count; n++)
      plan.data[n] = views[n]->data;
    const i64 parts = plan.shares.parts;
    ops_memory partials(kernel);
    plan.partials = partials.take<typename Target::sum>(parts > 1 ? parts * plan.elements.size : 0);
    OPS_TRY(ops_watch(kernel, has_checks));
    OPS_TRY(ops_spawn(kernel, ops_grid_for(plan.shares.cut.count * parts, plan.shares.width),
                      step{formula, plan}));
    if (parts > 1)
      return ops_merge_partials(kernel, plan, Target::type, Target::summing, Target::use);
  }
  return kernel->status;
}

} // namespace

#endif
