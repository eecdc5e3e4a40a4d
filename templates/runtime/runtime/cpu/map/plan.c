/* Chooses a map's boxes, cells and slabs, and lays out its buffers. */
#include "cpu/map/plan.h"

#define TILE_BYTES 4096 /* Of the widest operand, when several buffers must share the L1 cache. */
#define FEW_LANES 3     /* So few have room for tiles twice that size. */
#define LONG_ROW 256    /* From here on, a call for each row is cheaper than gathering rows. */
#define BLOCK_SIDE 64   /* Of a box that is transposed. */
#define PITCHED_ROWS 32 /* Summed plainly, four at a time, before they join the totals. */
#define PITCHED_BYTES 16384 /* Of each such row, so that a prefetcher gets going. */
#define ENOUGH_UNITS 64     /* Cells times slabs, to keep a large machine busy. */
#define LEAST_SLAB 16384    /* Elements. */
#define TERMS_PER_TOTAL 64  /* In a slab, so that clearing and merging its totals costs little. */

static bool is_unit(const ops_plan *plan, const ops_lane *lane) {
  return lane->steps[plan->rank - 1] == lane->item_size;
}

/* The dimension along which some operand is contiguous, if it is not the last one; or -1. */
static int crossing_dimension(const ops_plan *plan) {
  for (const ops_lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++) {
    int best = plan->rank - 1;
    for (int d = 0; d < plan->rank - 1; d++)
      if (lane->steps[d] && ops_abs(i64, lane->steps[d]) < ops_abs(i64, lane->steps[best]))
        best = d;
    if (best != plan->rank - 1 && ops_abs(i64, lane->steps[best]) < 64)
      return best;
  }
  return -1;
}

/* Whether an operand could be used where it lies row by row, but not several rows at once. */
static bool has_gaps_between_rows(const ops_plan *plan) {
  int last = plan->rank - 1;
  for (const ops_lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++)
    if (is_unit(plan, lane) && !lane->adder && lane->steps[last - 1] != 0 &&
        lane->steps[last - 1] != lane->item_size * plan->shape[last])
      return true;
  return false;
}

/* Fills `capacity` from the last dimension outward, as far as `outermost`, but keeps room for
 * `depth` along dimension `deep`. */
static void cut(ops_plan *plan, int64_t capacity, int outermost, int deep, int64_t depth) {
  depth = deep < 0 ? 1 : ops_minimum(i64, depth, plan->shape[deep]);
  int64_t room = deep < 0 ? capacity : capacity / depth;
  for (int d = plan->rank - 1; d >= 0; d--) {
    room *= d == deep ? depth : 1;
    int64_t extent = d < outermost ? 1 : ops_minimum(i64, plan->shape[d], room);
    if (extent < plan->shape[d] && extent > 16)
      extent -= extent % 16; /* So that tiles are whole vectors. */
    plan->box[d] = extent;
    room = extent < plan->shape[d] ? 1 : room / extent;
  }
}

static void choose_box(ops_plan *plan) {
  int last = plan->rank - 1;
  int64_t widest = 1;
  bool stages = plan->streams && !plan->is_copy, converts = false;
  for (const ops_lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++) {
    widest = ops_maximum(i64, widest, lane->tile_size);
    converts |= lane->converter != NULL;
    if (plan->body || lane->role == OPS_READ)
      stages |= !is_unit(plan, lane) || lane->converter || lane->adder || lane->is_overwritten;
  }
  int64_t capacity = ops_maximum(i64, OPS_TILE, TILE_BYTES >> __builtin_ctzll((u64)widest));
  plan->is_pitched = false;
  if (plan->size <= capacity) {
    memcpy(plan->box, plan->shape, sizeof plan->box);
    return;
  }

  int crossing = crossing_dimension(plan);
  bool has_long_rows = last > 0 && plan->shape[last] >= LONG_ROW;
  ops_axes summed = plan->body ? 0 : plan->lanes[1].summed;
  if (!plan->body)
    capacity = (stages ? 4 : 8) * TILE_BYTES / widest;
  else if (!stages && last == 0)
    capacity *= 8; /* The end of each is a mispredicted branch. */
  else if (!plan->streams && !converts && plan->lane_count <= FEW_LANES)
    capacity *= 2;
  const ops_lane *terms = plan->lanes;
  /* Short rows of halves are better widened many at a time. */
  bool sums_in_place = summed && is_unit(plan, terms) && !terms->is_overwritten &&
                       (has_long_rows || !terms->converter);
  bool sums_columns = sums_in_place && has_long_rows && summed >> (last - 1) == 1;
  bool sums_rows = sums_in_place && last == 1 && summed == 2 && crossing < 0 &&
                   plan->lanes[1].adder->item_size == plan->lanes[1].tile_size;
  plan->is_pitched = sums_columns || sums_rows;
  if (sums_columns)
    cut(plan, PITCHED_ROWS * ops_minimum(i64, plan->shape[last], PITCHED_BYTES / widest), last - 1,
        last - 1, PITCHED_ROWS);
  else if (sums_rows)
    cut(plan, capacity, last - 1, -1, 1);
  else if (crossing >= 0)
    cut(plan, BLOCK_SIDE * BLOCK_SIDE, 0, crossing, BLOCK_SIDE);
  else if (has_long_rows && !plan->is_copy && has_gaps_between_rows(plan))
    cut(plan, capacity, last, -1, 1);
  else
    cut(plan, capacity, 0, -1, 1);
  /* A buffer between the two sides lets each be swept in order. */
  plan->is_copy &= crossing < 0;
}

static void lay_grid(ops_plan *plan) {
  ops_axes summed = 0;
  for (int i = 0; i < plan->lane_count; i++)
    summed |= plan->lanes[i].summed;
  plan->box_size = plan->cell_count = plan->cell_size = 1;
  plan->free = plan->bound = 0;
  plan->is_blocked = false;
  for (int d = 0; d < plan->rank; d++) {
    plan->grid[d] = 1;
    if (plan->box[d] < plan->shape[d]) {
      plan->grid[d] = (plan->shape[d] - 1) / plan->box[d] + 1;
      plan->is_blocked |= plan->box_size > 1;
      *(summed >> d & 1 ? &plan->bound : &plan->free) |= 1u << d;
      *(summed >> d & 1 ? &plan->cell_size : &plan->cell_count) *= plan->grid[d];
    }
    plan->box_size *= plan->box[d];
  }
}

static bool is_packed(const ops_plan *plan, const ops_lane *lane) {
  int64_t expected = lane->item_size;
  bool is_cut = false;
  for (int d = plan->rank - 1; d >= 0; d--) {
    if (plan->box[d] == 1 || lane->summed >> d & 1)
      continue;
    if (is_cut || lane->steps[d] != expected)
      return false;
    expected *= plan->box[d];
    is_cut = plan->grid[d] > 1;
  }
  return true;
}

static size_t allot(size_t *used, int64_t size) {
  size_t start = *used;
  *used += ops_whole_lines((size_t)size);
  return start;
}

static void count_sums(ops_plan *plan, ops_lane *lane) {
  int64_t boxes = 1;
  lane->sum_count = lane->parts = lane->tile_size == lane->adder->item_size ? 1 : 2;
  for (int d = 0; d < plan->rank; d++) {
    if (!(lane->summed >> d & 1)) {
      lane->sum_count *= plan->box[d];
      boxes *= plan->bound >> d & 1 ? plan->grid[d] : 1;
    }
  }
  lane->total_count = lane->summed & plan->bound ? boxes * lane->sum_count : 0;
  lane->totals = allot(&plan->totals_size, lane->total_count * lane->adder->total_size);
}

static void lay_buffers(ops_plan *plan) {
  int64_t sums_size = 0, halves_size = 0;
  plan->workspace_size = plan->totals_size = 0;
  for (ops_lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++) {
    lane->is_packed = is_packed(plan, lane);
    lane->is_streamed &= lane->is_packed;
    bool is_usable =
        (lane->is_packed && !lane->converter) || (plan->is_pitched && lane->role == OPS_READ);
    lane->is_direct =
        is_usable && !(lane->adder || lane->is_absent || lane->is_overwritten || lane->is_streamed);
    lane->total_count = 0;
    if (plan->is_copy)
      continue;
    if (!lane->is_direct && (plan->body || lane->role == OPS_READ))
      lane->buffer = allot(&plan->workspace_size, plan->box_size * lane->tile_size);
    if (lane->converter && !lane->is_packed && !lane->is_direct)
      halves_size = plan->box_size * 2;
    if (lane->adder) {
      count_sums(plan, lane);
      /* Summing along any dimension leaves at most half. */
      int64_t most = lane->summed && !plan->is_pitched ? plan->box_size / 2 * lane->parts : 0;
      most = ops_maximum(i64, most, lane->sum_count);
      sums_size = ops_maximum(i64, sums_size, most * lane->adder->item_size);
    }
  }
  plan->spares[0] = allot(&plan->workspace_size, sums_size);
  plan->spares[1] = allot(&plan->workspace_size, sums_size);
  plan->spares[2] = allot(&plan->workspace_size, halves_size);
}

static int64_t count_slabs(const ops_plan *plan) {
  if (plan->cell_size == 1 || plan->cell_count >= ENOUGH_UNITS)
    return 1;
  int64_t totals = 0;
  for (int i = 0; i < plan->lane_count; i++)
    totals += plan->lanes[i].total_count;
  int64_t least = ops_maximum(i64, LEAST_SLAB, TERMS_PER_TOTAL * totals);
  int64_t most = ops_minimum(i64, plan->cell_size, plan->size / plan->cell_count / least);
  return ops_maximum(i64, 1, ops_minimum(i64, most, ENOUGH_UNITS / plan->cell_count));
}

static bool takes_as_they_are(const ops_lane *to, const ops_lane *from) {
  if (to->is_absent || to->converter != from->converter)
    return false;
  return !to->adder || (!to->summed && to->item_size == to->adder->item_size);
}

void ops_plan_map(ops_plan *plan, const ops_dims *space, const ops_operand *operands, int count) {
  ops_plan_lanes(plan, space, operands, count);
  ops_lane *lanes = plan->lanes;
  bool is_in_place = false;
  for (int i = 0; i < count; i++)
    is_in_place |= lanes[i].is_overwritten;
  plan->is_copy = !plan->body && !is_in_place && takes_as_they_are(&lanes[1], &lanes[0]);
  plan->streams = false;
  for (ops_lane *lane = lanes; lane < lanes + count; lane++) {
    lane->is_streamed = lane->role == OPS_WRITE && !is_in_place && !lane->converter &&
                        plan->size >= OPS_STREAM_BYTES / 16 &&
                        plan->size >= OPS_STREAM_BYTES / lane->item_size;
    plan->streams |= lane->is_streamed;
  }
  choose_box(plan);
  lay_grid(plan);
  lay_buffers(plan);
  plan->slab_count = count_slabs(plan);
}
