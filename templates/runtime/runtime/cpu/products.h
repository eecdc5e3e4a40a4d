/* Matrix products, by a BLAS if the host offers one. */
#ifndef OPS_CPU_PRODUCTS_H
#define OPS_CPU_PRODUCTS_H

#include "cpu/cpu.h"
#include "kernel/tuples.h"

/* Element (row, column) is data[offset + row * row_step + column * column_step]. */
typedef struct ops_matrix {
  const void *data;
  ops_type type;
  i64 size; /* Of all the data. A matrix that reaches outside it is not read. */
  i64 offset, row_step, column_step;
} ops_matrix;

/* Fills `products`, dense and of `type`, with a (rows by depth) times b (depth by columns). The
 * type is f32 or f64, and a matrix holds that or a half. If one is not read, all are NaN. */
ops_status ops_multiply(ops_kernel *kernel, ops_type type, void *products, i64 rows, i64 columns,
                        i64 depth, ops_matrix a, ops_matrix b);

/* The runtime's own loops, compiled for each instruction set. */
typedef void ops_plain_product(void *products, i64 rows, i64 columns, i64 depth,
                               const ops_matrix *a, const ops_matrix *b);
typedef struct ops_multiplier {
  ops_plain_product *of_f32, *of_f64;
} ops_multiplier;

/* The length of a tile along one side of a product. Shapes alone decide, as they do the bits. */
static inline i64 ops_tile_length(i64 side, i64 other_side, i64 depth) {
  enum { LONGEST = 512, SHORTEST = 96, ENOUGH_TILES = 8, LEAST_WORK = 1 << 21, STEP = 16 };
  i64 length = LONGEST;
  while (length / 2 >= SHORTEST &&
         (double)ops_pieces(side, length) * (double)ops_pieces(other_side, length) < ENOUGH_TILES &&
         (double)side * (double)other_side * (double)depth > LEAST_WORK)
    length /= 2;
  i64 even = ops_pieces(side, ops_maximum(i64, ops_pieces(side, length), 1));
  return ops_maximum(i64, ops_minimum(i64, ops_pieces(even, STEP) * STEP, side), 1);
}

#endif
