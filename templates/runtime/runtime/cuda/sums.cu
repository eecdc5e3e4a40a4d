#include "cuda/sums.cuh"

/* Below this many terms in all, a second launch costs more than loads that are not coalesced. */
static constexpr i64 FEW_TERMS = 1 << 21;

static i64 team_width(const ops_sum_shares &shares, i64 all_terms, i64 wanted, i64 per_turn) {
  const i64 turns = ops_pieces(shares.line_length, per_turn);
  i64 width = 1;
  if (!shares.is_strided) {
    /* Several turns for each lane repay combining their sums, and a few lanes fill a sector. */
    while (width < OPS_BLOCK && (2 * width * 4 <= turns || (width < 8 && width < turns)))
      width *= 2;
  }
  if (!shares.is_strided || all_terms <= FEW_TERMS || shares.cut.count < 8) {
    while (width < OPS_BLOCK && width < wanted && width < turns)
      width *= 2;
  }
  return width;
}

ops_sum_shares ops_share_sums(i64 elements, i64 row_length, i64 terms, i64 line_length,
                              bool is_strided, int width, int vectors) {
  ops_sum_shares shares = {};
  shares.is_strided = is_strided;
  shares.line_length = line_length;
  shares.cut = ops_cut_of(elements, row_length, is_strided ? width : 1);
  shares.owners = ops_divisor_of(shares.cut.count);
  const i64 wanted = 2 * OPS_ENOUGH_THREADS / shares.owners.value;
  const i64 per_turn = is_strided ? vectors : width * vectors;
  shares.width = team_width(shares, ops_size_times(elements, terms), wanted, per_turn);
  shares.turn_length = shares.width * per_turn;
  shares.turns_in_line = ops_divisor_of(ops_pieces(line_length, shares.turn_length));
  shares.turns = terms > 0 ? terms / line_length * shares.turns_in_line.value : 0;
  shares.parts = ops_maximum(i64, 1, ops_minimum(i64, wanted / shares.width, shares.turns / 8));
  return shares;
}

namespace {

struct pass_on {
  template <class T> __device__ void operator()(ops_team &, T part, T &term) const { term = part; }
};

template <class Target>
ops_status merge(ops_kernel *kernel, const ops_view &parts, const ops_view &target) {
  using source = ops_operand<Target::summing, OPS_USE_READ>;
  const ops_view *const views[] = {&parts, &target};
  return ops_sum_operand<1, Target, pass_on, std::integer_sequence<int, 0, 1>, source, Target>(
      kernel, false, pass_on(), views, 1 << 1);
}

} // namespace

ops_status ops_merge_parts(ops_kernel *kernel, const ops_view &parts, const ops_view &target,
                           ops_use use) {
  return ops_with_type(target.type, [&]<ops_type Type>() {
    return use == OPS_USE_ADD ? merge<ops_operand<Type, OPS_USE_ADD>>(kernel, parts, target)
                              : merge<ops_operand<Type, OPS_USE_ADD_NEW>>(kernel, parts, target);
  });
}
