/* Sums the terms of a box, and carries those sums across boxes. */
#include "cpu/map/box.h"

#define FEW_ROWS 8 /* To add one after another. */

/* A tile on its way to being summed: each step reads `terms`, and writes to the spare buffer. */
typedef struct folding {
  const ops_adder *adder;
  const char *terms;
  char *spare, *other_spare;
} folding;

static void step_done(folding *fold) {
  char *written = fold->spare;
  fold->terms = written;
  fold->spare = fold->other_spare;
  fold->other_spare = written;
}

/* Sums an array of shape (outer, rows, width) over its rows. A step cuts the rows into a few bands
 * and adds those, which makes a tree, and fills vectors however narrow the rows are. */
static void fold_middle(folding *fold, int64_t outer, int64_t rows, int64_t width) {
  const ops_adder *adder = fold->adder;
  if (width == 1 && rows > 1) {
    adder->sum_rows(fold->spare, fold->terms, outer, rows, rows);
    step_done(fold);
    return;
  }
  for (int64_t row_size = width * adder->item_size, band; rows > 1; rows = band) {
    band = (rows + FEW_ROWS - 1) / FEW_ROWS;
    int64_t bands = rows / band, rest = rows - bands * band;
    for (int64_t o = 0; o < outer; o++) {
      char *sums = fold->spare + o * band * row_size;
      const char *terms = fold->terms + o * rows * row_size;
      adder->sum_columns(sums, terms, bands, band * width, band * width);
      if (rest)
        adder->add(sums, terms + bands * band * row_size, rest * width);
    }
    step_done(fold);
  }
}

static void fold_box(const ops_plan *plan, const ops_box *box, const ops_lane *lane,
                     folding *fold) {
  int last = plan->rank - 1;
  if (plan->is_pitched) {
    const ops_converter *halves = plan->lanes[0].converter;
    int64_t pitch = plan->lanes[0].steps[last - 1] / (halves ? 2 : fold->adder->item_size);
    ops_summer *along = halves ? halves->sum_rows : fold->adder->sum_rows;
    ops_summer *down = halves ? halves->sum_columns : fold->adder->sum_columns;
    (lane->summed >> last ? along : down)(fold->spare, fold->terms, box->extents[last - 1], pitch,
                                          box->extents[last] * lane->parts);
    step_done(fold);
    return;
  }
  int64_t width = lane->parts;
  for (int d = last; d >= 0;) {
    int64_t rows = 1;
    for (; d >= 0 && !(lane->summed >> d & 1); d--)
      width *= box->extents[d];
    for (; d >= 0 && lane->summed >> d & 1; d--)
      rows *= box->extents[d];
    fold_middle(fold, ops_box_size(plan, box, ~0u << (d + 1)), rows, width);
  }
}

static void deliver(const ops_plan *plan, const ops_box *box, const ops_lane *lane,
                    const char *sums, char *spare, char *workspace) {
  int64_t count = ops_box_size(plan, box, lane->summed) * lane->parts;
  if (lane->role == OPS_ADD_NEW) {
    ops_box_store(plan, box, lane, sums, workspace);
  } else if (lane->is_packed && !lane->converter) {
    lane->adder->add(ops_box_start(plan, box, lane), sums, count);
  } else {
    ops_box_load(plan, box, lane, spare, workspace);
    lane->adder->add(spare, sums, count);
    ops_box_store(plan, box, lane, spare, workspace);
  }
}

/* A lane's totals are those of one box after another, along the dimensions that it keeps. */
static size_t totals_of(const ops_plan *plan, const ops_box *box, const ops_lane *lane) {
  ops_axes kept = plan->bound & ~lane->summed;
  int64_t number = 0;
  for (int d = 0; kept >> d; d++)
    number = kept >> d & 1 ? number * plan->grid[d] + box->index[d] : number;
  return lane->totals + (size_t)(number * lane->sum_count * lane->adder->total_size);
}

void ops_box_add(const ops_plan *plan, const ops_box *box, const ops_lane *lane, const char *terms,
                 char *workspace, char *totals) {
  folding fold = {lane->adder, terms, workspace + plan->spares[0], workspace + plan->spares[1]};
  fold_box(plan, box, lane, &fold);
  if (lane->total_count)
    lane->adder->add_to_totals(totals + totals_of(plan, box, lane), fold.terms,
                               ops_box_size(plan, box, lane->summed) * lane->parts);
  else
    deliver(plan, box, lane, fold.terms, fold.spare, workspace);
}

void ops_cell_finish(const ops_plan *plan, const ops_box *box, char *workspace,
                     const char *totals) {
  ops_box each = *box;
  ops_box_seek(plan, &each, plan->bound, 0);
  char *sums = workspace + plan->spares[0];
  for (const ops_lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++) {
    if (!lane->total_count)
      continue;
    do {
      lane->adder->round_totals(sums, totals + totals_of(plan, &each, lane),
                                ops_box_size(plan, &each, lane->summed) * lane->parts);
      deliver(plan, &each, lane, sums, workspace + plan->spares[1], workspace);
    } while (ops_box_advance(plan, &each, plan->bound & ~lane->summed));
  }
}

void ops_cell_merge(const ops_plan *plan, char *totals, const char *others) {
  for (const ops_lane *lane = plan->lanes; lane < plan->lanes + plan->lane_count; lane++)
    if (lane->total_count)
      lane->adder->merge_totals(totals + lane->totals, others + lane->totals, lane->total_count);
}
