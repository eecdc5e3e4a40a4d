/* Runs a map: at once if it is small and dense, and otherwise box by box. */
#include "cpu/map/box.h"
#include "cpu/parallel.h"
#include "kernel/layout.h"

/* One thread's way through some boxes. */
typedef struct walk {
  const ops_plan *plan;
  ops_kernel scope; /* The body's, so that its slots are not those of the workspace. */
  ops_box box;
  char *workspace;
  void *tiles[OPS_MAX_TENSORS];
  /* What each buffer was last loaded with. A broadcast operand often needs the same again. */
  struct {
    const char *start;
    int64_t count;
  } loaded[OPS_MAX_TENSORS];
} walk;

static void prepare_tile(walk *self, int i, int64_t count) {
  const ops_plan *plan = self->plan;
  const ops_lane *lane = &plan->lanes[i];
  char *start = ops_box_start(plan, &self->box, lane);
  self->tiles[i] = lane->is_direct ? start : self->workspace + lane->buffer;
  if (!lane->is_direct && lane->role == OPS_UPDATE)
    ops_box_load(plan, &self->box, lane, self->tiles[i], self->workspace);
  if (lane->is_direct || lane->role != OPS_READ)
    return;
  /* A smaller box is a prefix of a larger one, unless it is cut along an inner dimension. */
  bool is_comparable = !plan->is_blocked || count == plan->box_size;
  if (is_comparable && start == self->loaded[i].start && count <= self->loaded[i].count)
    return;
  ops_box_load(plan, &self->box, lane, self->tiles[i], self->workspace);
  self->loaded[i].start = start;
  self->loaded[i].count = count;
}

static ops_status visit_box(walk *self, char *totals) {
  const ops_plan *plan = self->plan;
  if (plan->is_copy) {
    ops_box_copy(plan, &self->box);
    return OPS_OK;
  }
  int64_t count = ops_box_size(plan, &self->box, 0);
  for (int i = 0; i < (plan->body ? plan->lane_count : 1); i++)
    prepare_tile(self, i, count);
  if (plan->body)
    OPS_TRY(plan->body(&self->scope, plan->shared, count, self->tiles));
  for (int i = 0; i < plan->lane_count; i++) {
    const ops_lane *lane = &plan->lanes[i];
    const char *tile = self->tiles[plan->body ? i : 0];
    if (lane->adder)
      ops_box_add(plan, &self->box, lane, tile, self->workspace, totals);
    else if (ops_is_stored(lane->role) && !lane->is_absent && !(lane->is_direct && plan->body))
      ops_box_store(plan, &self->box, lane, tile, self->workspace);
  }
  return OPS_OK;
}

static char *totals_of_slab(const ops_plan *plan, int64_t unit) {
  return plan->slab_totals + (size_t)unit * plan->totals_size;
}

/* A unit is one slab of one cell. */
static ops_status visit_unit(walk *self, int64_t unit) {
  const ops_plan *plan = self->plan;
  if (!plan->bound) {
    ops_status status = visit_box(self, NULL);
    ops_box_advance(plan, &self->box, plan->free);
    return status;
  }
  bool is_whole = plan->slab_count == 1;
  int64_t slab = unit % plan->slab_count;
  int64_t begin = plan->cell_size * slab / plan->slab_count;
  int64_t end = plan->cell_size * (slab + 1) / plan->slab_count;
  char *totals = is_whole ? self->workspace + plan->workspace_size : totals_of_slab(plan, unit);
  memset(totals, 0, plan->totals_size);
  ops_box_seek(plan, &self->box, plan->free, unit / plan->slab_count);
  ops_box_seek(plan, &self->box, plan->bound, begin);
  for (int64_t number = begin; number < end; number++) {
    OPS_TRY(visit_box(self, totals));
    ops_box_advance(plan, &self->box, plan->bound);
  }
  if (is_whole)
    ops_cell_finish(plan, &self->box, self->workspace, totals);
  return OPS_OK;
}

static char *reserve_workspace(ops_kernel *kernel, const ops_plan *plan) {
  size_t size = plan->workspace_size + (plan->slab_count == 1 ? plan->totals_size : 0);
  return ops_reserve(kernel, 0, (int64_t)size, 1);
}

static ops_status visit_units(ops_kernel *kernel, const void *shared, int64_t begin, int64_t end) {
  const ops_plan *plan = shared;
  walk self;
  self.plan = plan;
  self.workspace = reserve_workspace(kernel, plan);
  if (!self.workspace)
    return OPS_MEMORY_ERROR;
  for (int i = 0; i < plan->lane_count; i++)
    self.loaded[i].start = NULL;
  ops_box_seek(plan, &self.box, ~0u, plan->bound ? 0 : begin);

  ops_open_scope(&self.scope, kernel);
  ops_status status = OPS_OK;
  for (int64_t unit = begin; unit < end && status == OPS_OK; unit++)
    status = visit_unit(&self, unit);
  ops_close_scope(&self.scope);
  if (plan->streams)
    plan->routines->end_stream();
  return status;
}

static ops_status merge_cells(ops_kernel *kernel, const void *shared, int64_t begin, int64_t end) {
  const ops_plan *plan = shared;
  char *workspace = reserve_workspace(kernel, plan);
  if (!workspace)
    return OPS_MEMORY_ERROR;
  ops_box box;
  ops_box_seek(plan, &box, ~0u, 0);
  for (int64_t cell = begin; cell < end; cell++) {
    char *totals = totals_of_slab(plan, cell * plan->slab_count);
    for (int64_t slab = 1; slab < plan->slab_count; slab++)
      ops_cell_merge(plan, totals, totals_of_slab(plan, cell * plan->slab_count + slab));
    ops_box_seek(plan, &box, plan->free, cell);
    ops_cell_finish(plan, &box, workspace, totals);
  }
  return OPS_OK;
}

static ops_status run_slabs(ops_kernel *kernel, ops_plan *plan, double work) {
  int64_t units = plan->cell_count * plan->slab_count;
  plan->slab_totals = ops_reserve(kernel, 0, units, plan->totals_size);
  if (!plan->slab_totals)
    return OPS_MEMORY_ERROR;
  OPS_TRY(ops_parallel(kernel, units, work / (double)units, visit_units, plan));
  double merging = (double)plan->slab_count * (double)plan->totals_size * OPS_WORK_PER_BYTE;
  return ops_parallel(kernel, plan->cell_count, merging, merge_cells, plan);
}

/* Apart from its caller, so that small dense maps do not pay for its stack frame. */
__attribute__((noinline)) static ops_status run_planned(ops_kernel *kernel, const ops_dims *space,
                                                        int64_t size, const ops_operand *operands,
                                                        int count, double work, ops_tile_task body,
                                                        const void *shared) {
  ops_plan plan;
  plan.routines = kernel->run->routines;
  plan.body = body;
  plan.shared = shared;
  plan.size = size;
  ops_plan_map(&plan, space, operands, count);
  if (plan.slab_count == 1)
    return ops_parallel(kernel, plan.cell_count, work / (double)plan.cell_count, visit_units,
                        &plan);
  ops_kernel scope;
  ops_open_scope(&scope, kernel);
  ops_status status = run_slabs(&scope, &plan, work);
  ops_close_scope(&scope);
  return status;
}

/* Whether each operand, as it lies, is a tile of the whole space. */
static bool is_ready(const ops_operand *operands, int count, int64_t size) {
  for (int i = 0; i < count; i++) {
    const ops_view *view = operands[i].view;
    if (view->size != size || operands[i].role == OPS_ADD || !ops_is_dense(view) ||
        ops_size_of(view->type) != ops_size_of(operands[i].tile_type))
      return false;
    for (int j = 0; j < count && operands[i].role != OPS_READ; j++)
      if (j != i && operands[j].view->data == view->data)
        return false;
  }
  return true;
}

static ops_status run_ready(ops_kernel *kernel, int64_t size, const ops_operand *operands,
                            int count, ops_tile_task body, const void *shared) {
  if (!body) {
    const ops_view *from = operands[operands[0].role != OPS_READ].view;
    const ops_view *to = operands[operands[0].role == OPS_READ].view;
    memcpy(to->data, from->data, (size_t)size * ops_size_of(to->type));
    return OPS_OK;
  }
  ops_kernel scope;
  ops_open_scope(&scope, kernel);
  scope.in_task = true;
  void *tiles[OPS_MAX_TENSORS];
  for (int i = 0; i < count; i++)
    tiles[i] = operands[i].view->data;
  ops_status status = body(&scope, shared, size, tiles);
  ops_close_scope(&scope);
  return status;
}

/* With no terms, a new sum is zero. */
static ops_status run_empty(ops_kernel *kernel, const ops_operand *operands, int count) {
  for (int i = 0; i < count; i++)
    if (operands[i].role == OPS_ADD_NEW && operands[i].view->size > 0)
      OPS_TRY(ops_copy(kernel, operands[i].view, &ops_absent_view));
  return OPS_OK;
}

ops_status ops_map(ops_kernel *kernel, const ops_dims *space, const ops_operand *operands,
                   int operand_count, double cost, ops_tile_task body, const void *shared) {
  if (space->count > OPS_MAX_RANK || operand_count > OPS_MAX_TENSORS)
    return ops_fail(kernel, OPS_VALUE_ERROR, "a rank of {} or {} operands is too many for a map",
                    space->count, operand_count);
  int64_t size = 1;
  for (int64_t d = 0; d < space->count; d++)
    size = ops_size_times(size, space->at[d]);
  if (size <= 0)
    return run_empty(kernel, operands, operand_count);
  if (size == INT64_MAX)
    return ops_fail(kernel, OPS_VALUE_ERROR, "the operands broadcast to too many elements", 0, 0);

  size_t bytes = 0;
  for (int i = 0; i < operand_count; i++)
    bytes += ops_size_of(operands[i].tile_type);
  double work = (double)size * (cost + (double)bytes * OPS_WORK_PER_BYTE);
  if (work < 2 * OPS_WORK_PER_THREAD && is_ready(operands, operand_count, size))
    return run_ready(kernel, size, operands, operand_count, body, shared);
  return run_planned(kernel, space, size, operands, operand_count, work, body, shared);
}

ops_status ops_copy(ops_kernel *kernel, const ops_view *to, const ops_view *from) {
  ops_dims space = {to->ndim, {0}};
  memcpy(space.at, to->shape, (size_t)to->ndim * sizeof *to->shape);
  ops_type type = from->type == OPS_TYPE_f32 ? from->type : to->type;
  const ops_operand operands[] = {{from, OPS_READ, type}, {to, OPS_WRITE, type}};
  return ops_map(kernel, &space, operands, 2, 0, NULL, NULL);
}
