/* How a map covers its space.
 *
 * The space is cut into boxes. A box's tile, for one operand, is its elements in row-major order:
 * the operand's own memory if they lie that way there, or else a buffer.
 *
 * A dimension is "free" unless some operand sums along it across boxes. The boxes at one position
 * along the free dimensions make a cell, and no two cells add to the same element. When cells are
 * too few to share among threads, each is cut into slabs, whose totals are merged in order. All of
 * this follows from shapes and strides alone, so the number of threads changes no result.
 */
#ifndef OPS_MAP_PLAN_H
#define OPS_MAP_PLAN_H

#include "cpu/routines.h"
#include "cpu/scope.h"

/* A set of dimensions, one bit each. */
typedef unsigned ops_axes;

typedef struct ops_lane {
  char *data;
  int64_t steps[OPS_MAX_RANK]; /* In bytes; 0 where it is broadcast or summed. */
  ops_role role;
  int64_t item_size, tile_size;   /* The bytes of one element in the tensor, and in a tile. */
  const ops_converter *converter; /* If those two differ. */
  const ops_adder *adder;         /* Unless its tile is simply read or stored. */
  bool is_absent;
  bool is_overwritten; /* It is read, and another operand writes the same memory. */
  bool is_streamed;
  bool is_packed; /* What it has of a box lies in row-major order, with no gaps. */
  bool is_direct; /* Its tile is its own memory. */
  size_t buffer;  /* Otherwise, where its tile is in a thread's workspace. */

  ops_axes summed;
  int64_t parts;       /* The adder's items in one element. */
  int64_t sum_count;   /* The adder's items in the sums of a whole box. */
  int64_t total_count; /* And in its totals for a cell; 0 if each box completes its sums. */
  size_t totals;       /* Where those are among a cell's totals. */
} ops_lane;

typedef struct ops_plan {
  const ops_routines *routines;
  ops_tile_task body;
  const void *shared;

  int rank, lane_count;
  int64_t size, shape[OPS_MAX_RANK];
  int64_t box_size, box[OPS_MAX_RANK];
  int64_t grid[OPS_MAX_RANK]; /* How many boxes lie along each dimension. */
  ops_axes free, bound;       /* Of the dimensions that have more than one box. */
  int64_t cell_count, cell_size, slab_count;

  bool is_blocked; /* Boxes are cut along more than their outermost dimension. */
  bool is_copy;    /* With no body, boxes go straight from one tensor to the other. */
  bool is_pitched; /* With no body, the rows of a box are summed where they lie. */
  bool streams;

  /* A workspace holds the lanes' buffers, three spare ones, and perhaps a cell's totals. */
  size_t spares[3], workspace_size, totals_size;
  char *slab_totals; /* Of every slab of every cell, if cells have several. */

  ops_lane lanes[OPS_MAX_TENSORS];
} ops_plan;

/* Fills in a plan that has its routines, body and size. With no body, the operand that is read
 * becomes the first lane. */
void ops_plan_map(ops_plan *plan, const ops_dims *space, const ops_operand *operands, int count);

/* The first half of that: the lanes, over the fewest dimensions in the best order. */
void ops_plan_lanes(ops_plan *plan, const ops_dims *space, const ops_operand *operands, int count);

#endif
