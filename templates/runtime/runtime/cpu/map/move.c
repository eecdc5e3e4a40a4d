/* Moves the elements of a box between tensors and tiles. */
#include "cpu/map/box.h"

typedef struct dimension {
  int64_t extent, to, from;
} dimension;

/* The dimension to copy along with the last: one that is contiguous on either side, or else the
 * longest. */
static int best_partner(const dimension *dims, int count, int64_t item_size) {
  int best = 0;
  for (int d = 0; d < count; d++) {
    if (dims[d].to == item_size || (dims[d].from == item_size && dims[count].from != 0))
      return d;
    best = dims[d].extent >= dims[best].extent ? d : best;
  }
  return best;
}

static void copy_planes(const ops_plan *plan, char *to, char *from, const dimension *dims,
                        int count, const ops_lane *lane) {
  if (count > 2) {
    for (int64_t i = 0; i < dims->extent; i++)
      copy_planes(plan, to + i * dims->to, from + i * dims->from, dims + 1, count - 1, lane);
    return;
  }
  ops_plane target = {to, dims[0].to, dims[1].to}, source = {from, dims[0].from, dims[1].from};
  if (plan->is_copy && lane->adder)
    lane->adder->add_plane(target, source, dims[0].extent, dims[1].extent);
  else
    plan->routines->copy_plane(target, source, dims[0].extent, dims[1].extent, lane->item_size);
}

/* Copies what `lane` has of the box. Where steps are NULL, that side is a tile. */
static void copy_strided(const ops_plan *plan, const ops_box *box, const ops_lane *lane, char *to,
                         const int64_t *to_steps, const char *from, const int64_t *from_steps) {
  dimension all[OPS_MAX_RANK + 2], *end = all + OPS_MAX_RANK + 2, *dims = end;
  int64_t tile_step = lane->item_size;
  for (int d = plan->rank - 1; d >= 0; d--) {
    if (box->extents[d] == 1 || lane->summed >> d & 1)
      continue;
    dimension next = {box->extents[d], to_steps ? to_steps[d] : tile_step,
                      from_steps ? from_steps[d] : tile_step};
    tile_step *= next.extent;
    if (dims < end && next.to == dims->to * dims->extent && next.from == dims->from * dims->extent)
      dims->extent *= next.extent;
    else
      *--dims = next;
  }
  while (end - dims < 2)
    *--dims = (dimension){1, 0, 0};

  int count = (int)(end - dims), partner = best_partner(dims, count - 1, lane->item_size);
  dimension rows = dims[partner];
  dims[partner] = dims[count - 2];
  dims[count - 2] = rows;
  copy_planes(plan, to, (char *)from, dims, count, lane);
}

void ops_box_load(const ops_plan *plan, const ops_box *box, const ops_lane *lane, char *tile,
                  char *workspace) {
  const char *source = ops_box_start(plan, box, lane);
  int64_t count = ops_box_size(plan, box, lane->summed);
  if (!lane->is_packed) {
    char *packed = lane->converter ? workspace + plan->spares[2] : tile;
    copy_strided(plan, box, lane, packed, NULL, source, lane->steps);
    source = packed;
  }
  if (lane->converter)
    lane->converter->widen((f32 *)tile, (const u16 *)source, count);
  else if (lane->is_packed)
    memcpy(tile, source, (size_t)(count * lane->item_size));
}

static void store_packed(const ops_plan *plan, const ops_lane *lane, char *target,
                         const char *source, int64_t count) {
  if (lane->is_streamed)
    plan->routines->stream(target, source, (size_t)(count * lane->item_size));
  else
    memcpy(target, source, (size_t)(count * lane->item_size));
}

void ops_box_store(const ops_plan *plan, const ops_box *box, const ops_lane *lane, const char *tile,
                   char *workspace) {
  char *target = ops_box_start(plan, box, lane);
  int64_t count = ops_box_size(plan, box, lane->summed);
  if (lane->converter) {
    char *packed = lane->is_packed ? target : workspace + plan->spares[2];
    lane->converter->narrow((u16 *)packed, (const f32 *)tile, count);
    tile = packed;
  } else if (lane->is_packed) {
    store_packed(plan, lane, target, tile, count);
  }
  if (!lane->is_packed)
    copy_strided(plan, box, lane, target, lane->steps, tile, NULL);
}

void ops_box_copy(const ops_plan *plan, const ops_box *box) {
  const ops_lane *from = &plan->lanes[0], *to = &plan->lanes[1];
  char *target = ops_box_start(plan, box, to), *source = ops_box_start(plan, box, from);
  if (from->is_packed && to->is_packed && !to->adder)
    store_packed(plan, to, target, source, ops_box_size(plan, box, 0));
  else
    copy_strided(plan, box, to, target, to->steps, source, from->steps);
}
