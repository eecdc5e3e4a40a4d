/* Lines a map's operands up with its space, and simplifies the space. */
#include "cpu/map/plan.h"

static const c128 zero;

static void describe(ops_lane *lane, const ops_operand *operand, const ops_routines *routines) {
  const ops_view *view = operand->view;
  lane->role = operand->role;
  lane->is_absent = !view->data;
  lane->data = lane->is_absent ? (char *)&zero : view->data;
  lane->tile_size = (int64_t)ops_size_of(operand->tile_type);
  bool widens = operand->tile_type == OPS_TYPE_f32 && !lane->is_absent;
  lane->converter = widens ? routines->converters[view->type] : NULL;
  lane->item_size = lane->converter ? 2 : lane->tile_size;
  lane->adder =
      lane->role >= OPS_ADD && !lane->is_absent ? routines->adders[operand->tile_type] : NULL;
}

static void align(ops_lane *lane, const ops_view *view, const ops_dims *space) {
  int rank = 0;
  for (int64_t d = 0, own = view->ndim - space->count; d < space->count; d++, own++)
    if (space->at[d] != 1)
      lane->steps[rank++] =
          own >= 0 && view->shape[own] != 1 ? view->strides[own] * lane->item_size : 0;
}

/* Positive if the operands would rather have dimension a inside b. A written one breaks a tie. */
static int preference(const ops_plan *plan, int a, int b) {
  int votes = 0;
  for (const ops_lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++) {
    int64_t one = ops_abs(i64, lane->steps[a]), other = ops_abs(i64, lane->steps[b]);
    if (one && other)
      votes += (lane->role == OPS_READ ? 2 : 3) * ((one < other) - (one > other));
  }
  return votes;
}

static void swap_items(int64_t *items, int a, int b) {
  int64_t first = items[a];
  items[a] = items[b];
  items[b] = first;
}

/* An insertion sort that looks past the pairs on which no operand has a view. */
static void reorder(ops_plan *plan) {
  for (int next = 1; next < plan->rank; next++) {
    int place = next;
    for (int d = next - 1, votes; d >= 0 && (votes = preference(plan, d, next)) >= 0; d--)
      place = votes > 0 ? d : place;
    for (int d = next; d > place; d--) {
      swap_items(plan->shape, d - 1, d);
      for (int i = 0; i < plan->lane_count; i++)
        swap_items(plan->lanes[i].steps, d - 1, d);
    }
  }
}

static void coalesce(ops_plan *plan) {
  int last = 0;
  for (int d = 1; d < plan->rank; d++) {
    bool joins = true;
    for (int i = 0; i < plan->lane_count; i++)
      joins &= plan->lanes[i].steps[last] == plan->lanes[i].steps[d] * plan->shape[d];
    last += !joins;
    plan->shape[last] = plan->shape[d] * (joins ? plan->shape[last] : 1);
    for (int i = 0; i < plan->lane_count; i++)
      plan->lanes[i].steps[last] = plan->lanes[i].steps[d];
  }
  plan->rank = last + 1;
}

static void settle_role(ops_plan *plan, ops_lane *lane) {
  lane->summed = 0;
  for (int d = 0; lane->adder && d < plan->rank; d++)
    lane->summed |= (ops_axes)(lane->steps[d] == 0) << d;
  if (lane->role == OPS_ADD_NEW && !lane->summed) {
    lane->role = OPS_WRITE;
    lane->adder = NULL;
  }
  lane->is_overwritten = false;
  for (int i = 0; lane->role == OPS_READ && i < plan->lane_count; i++)
    lane->is_overwritten |= plan->lanes[i].role != OPS_READ && plan->lanes[i].data == lane->data;
}

void ops_plan_lanes(ops_plan *plan, const ops_dims *space, const ops_operand *operands, int count) {
  plan->lane_count = count;
  plan->rank = 0;
  for (int64_t d = 0; d < space->count; d++)
    if (space->at[d] != 1)
      plan->shape[plan->rank++] = space->at[d];

  bool is_reversed = !plan->body && operands[0].role != OPS_READ;
  for (int i = 0; i < count; i++) {
    const ops_operand *operand = &operands[is_reversed ? 1 - i : i];
    ops_lane *lane = &plan->lanes[i];
    describe(lane, operand, plan->routines);
    lane->steps[0] = lane->item_size; /* For a space of one element. */
    align(lane, operand->view, space);
  }
  if (plan->rank == 0) {
    plan->shape[plan->rank++] = 1;
  } else if (plan->rank > 1) {
    reorder(plan);
    coalesce(plan);
  }
  for (int i = 0; i < count; i++)
    settle_role(plan, &plan->lanes[i]);
}
