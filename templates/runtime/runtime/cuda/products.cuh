/* Multiplies pairs of matrices of one size. Pairs that are evenly spaced go to cuBLAS as a batch.
 */
#ifndef OPS_CUDA_PRODUCTS_CUH
#define OPS_CUDA_PRODUCTS_CUH

#include "cuda/blas.cuh"

class ops_products {
public:
  ops_products(ops_kernel *kernel, ops_type type, i64 rows, i64 columns, i64 depth)
      : kernel(kernel), type(type), rows(rows), columns(columns), depth(depth) {}

  /* False if plain reductions must do, or would do better. `is_packed` says that a factor has to be
   * copied first, which the work for each of its elements must repay. */
  bool suits(bool is_packed) const;

  /* `result` is dense. Each factor has a step for its own subscript, and one for the depth. */
  void add(void *result, const void *left, i64 row_step, i64 left_step, const void *right,
           i64 column_step, i64 right_step);

  /* Queues what has been added. An error is recorded, and so ends the call at its next step. */
  void finish();

private:
  ops_kernel *kernel;
  ops_type type;
  i64 rows, columns, depth;
  ops_gemm batch = {};

  ops_blas_matrix matrix(ops_memory &copy, const void *data, i64 height, i64 down, i64 width,
                         i64 across);
};

/* How many iterations to take at a time, if each needs that many items of scratch. */
static inline i64 ops_slice_for(i64 scratch) {
  return ops_maximum(i64, ((i64)1 << 28) / ops_maximum(i64, scratch, 1), 1);
}

#endif
