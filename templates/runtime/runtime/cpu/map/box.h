/* Walking a plan's boxes, and moving their elements. */
#ifndef OPS_MAP_BOX_H
#define OPS_MAP_BOX_H

#include "cpu/map/plan.h"

typedef struct ops_box {
  int64_t index[OPS_MAX_RANK];   /* In the grid. */
  int64_t extents[OPS_MAX_RANK]; /* Less than the plan's at the far edges. */
} ops_box;

static inline void ops_box_put(const ops_plan *plan, ops_box *box, int d, int64_t index) {
  box->index[d] = index;
  box->extents[d] = ops_minimum(i64, plan->box[d], plan->shape[d] - index * plan->box[d]);
}

/* Goes to the box of that number along `axes`, leaving the other dimensions alone. */
static inline void ops_box_seek(const ops_plan *plan, ops_box *box, ops_axes axes, int64_t number) {
  for (int d = plan->rank - 1; d >= 0; d--) {
    if (axes >> d & 1) {
      ops_box_put(plan, box, d, number ? number % plan->grid[d] : 0);
      number = number ? number / plan->grid[d] : 0;
    }
  }
}

/* Goes to the next box along `axes`; or from the last to the first, and returns false. */
static inline bool ops_box_advance(const ops_plan *plan, ops_box *box, ops_axes axes) {
  for (int d = plan->rank - 1; d >= 0; d--) {
    if (axes >> d & 1) {
      bool wraps = box->index[d] + 1 == plan->grid[d];
      ops_box_put(plan, box, d, wraps ? 0 : box->index[d] + 1);
      if (!wraps)
        return true;
    }
  }
  return false;
}

/* How many elements it has, leaving out the dimensions in `without`. */
static inline int64_t ops_box_size(const ops_plan *plan, const ops_box *box, ops_axes without) {
  int64_t size = 1;
  for (int d = 0; d < plan->rank; d++)
    size *= without >> d & 1 ? 1 : box->extents[d];
  return size;
}

static inline char *ops_box_start(const ops_plan *plan, const ops_box *box, const ops_lane *lane) {
  int64_t offset = 0;
  for (int d = 0; d < plan->rank; d++)
    offset += box->index[d] * plan->box[d] * lane->steps[d];
  return lane->data + offset;
}

/* These move what a lane has of a box, to or from a tile. `workspace` lends a spare buffer. */
void ops_box_load(const ops_plan *plan, const ops_box *box, const ops_lane *lane, char *tile,
                  char *workspace);
void ops_box_store(const ops_plan *plan, const ops_box *box, const ops_lane *lane, const char *tile,
                   char *workspace);

/* From the first lane to the second, which may add what it gets. */
void ops_box_copy(const ops_plan *plan, const ops_box *box);

/* Sums a tile of terms into the lane's tensor, or into its part of the cell's totals. */
void ops_box_add(const ops_plan *plan, const ops_box *box, const ops_lane *lane, const char *terms,
                 char *workspace, char *totals);

/* Adds the totals of the cell that the box is in to their tensors. */
void ops_cell_finish(const ops_plan *plan, const ops_box *box, char *workspace, const char *totals);

/* Adds the totals of one slab to those of another. */
void ops_cell_merge(const ops_plan *plan, char *totals, const char *others);

#endif
