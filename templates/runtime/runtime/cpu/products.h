/* Matrix products, the large ones by a BLAS if the host offers one. */
#ifndef OPS_CPU_PRODUCTS_H
#define OPS_CPU_PRODUCTS_H

#include "cpu/cpu.h"
#include "cpu/routines.h"
#include "kernel/tuples.h"

/* Element (row, column) is data[offset + row * row_step + column * column_step]. */
typedef struct ops_matrix {
  const void *data;
  ops_type type;
  i64 size; /* Of all the data. A matrix that reaches outside it is not read. */
  i64 offset, row_step, column_step;
  const i64 *starts; /* From ops_unfold, or NULL. Then starts[row] replaces row * row_step. */
} ops_matrix;

static inline const void *ops_start_of(const ops_matrix *matrix) {
  return (const char *)matrix->data + matrix->offset * (i64)ops_size_of(matrix->type);
}

/* Fills `products`, dense and of `type`, with a (rows by depth) times b (depth by columns). For
 * f32 or f64, a matrix holds that or a half. For i64 or u64, both hold one integer type, in which
 * each term wraps around. If a matrix is not read, all products are NaN, or INT64_MAX. */
ops_status ops_multiply(ops_kernel *kernel, ops_type type, void *products, i64 rows, i64 columns,
                        i64 depth, ops_matrix a, ops_matrix b);

/* The part of b that is packed at a time fits the L2 cache. */
enum { OPS_PANEL_BYTES = 1024, OPS_PANEL_DEPTH = 256 };

static inline i64 ops_panel_depth(i64 depth) {
  return ops_pieces(depth, ops_pieces(depth, OPS_PANEL_DEPTH));
}

typedef struct ops_product {
  void *products;
  i64 rows, columns, depth;
  ops_matrix a, b;
  void *panels; /* Room to pack b in, if that is worth it. */
  const ops_routines *routines;
} ops_product;

/* The inner loops, compiled for each instruction set. */
typedef struct ops_multiplier {
  void (*of_f32)(const ops_product *job), (*of_f64)(const ops_product *job);
  /* Of matrices whose items are pairs of i16, into i32. */
  void (*of_pairs)(const ops_product *job);
  void (*add_narrow)(u64 *sums, const u32 *terms, i64 count);
  struct ops_whole_loops {
    /* These make pairs of neighbours, and return a bound on the items' magnitudes. */
    f64 (*pair_columns)(u32 *to, const ops_matrix *from, i64 rows, i64 columns);
    f64 (*pair_rows)(u32 *to, const ops_matrix *from, i64 rows, i64 columns);
    void (*add_products)(const ops_product *job);
  } whole[OPS_TYPE_COUNT];
} ops_multiplier;

/* The length of a tile along one side of a product. Shapes alone decide, as they do the bits. */
static inline i64 ops_tile_length(i64 side, i64 other_side, i64 depth) {
  enum { LONGEST = 512, SHORTEST = 96, ENOUGH_TILES = 8, LEAST_WORK = 1 << 21, STEP = 16 };
  i64 length = other_side < STEP && depth < STEP ? 8 * LONGEST : LONGEST;
  while (length / 2 >= SHORTEST &&
         (double)ops_pieces(side, length) * (double)ops_pieces(other_side, length) < ENOUGH_TILES &&
         (double)side * (double)other_side * (double)depth > LEAST_WORK)
    length /= 2;
  i64 even = ops_pieces(side, ops_maximum(i64, ops_pieces(side, length), 1));
  return ops_maximum(i64, ops_minimum(i64, ops_pieces(even, STEP) * STEP, side), 1);
}

#endif
