#include "cuda/products.cuh"

#include "cuda/copy.cuh"

bool ops_products::suits(bool is_packed) const {
  const bool is_float =
      type == OPS_TYPE_f16 || type == OPS_TYPE_bf16 || type == OPS_TYPE_f32 || type == OPS_TYPE_f64;
  const i64 narrowest = ops_minimum(i64, rows, columns);
  const i64 longest = ops_maximum(i64, ops_maximum(i64, rows, columns), depth);
  return is_float && narrowest >= (is_packed ? 4 : 1) && depth >= 4 && longest <= INT32_MAX &&
         rows * columns >= 64 && ops_has_blas();
}

/* `down` is the step along the height. A matrix that cuBLAS cannot describe goes into `copy`. */
ops_blas_matrix ops_products::matrix(ops_memory &copy, const void *data, i64 height, i64 down,
                                     i64 width, i64 across) {
  const auto is_leading = [](i64 step, i64 least) { return least <= step && step <= INT32_MAX; };
  if ((down == 1 || height == 1) && (width == 1 || is_leading(across, height)))
    return {data, false, (int)(width == 1 ? height : across), 0};
  if ((across == 1 || width == 1) && (height == 1 || is_leading(down, width)))
    return {data, true, (int)(height == 1 ? width : down), 0};
  const ops_view from = {(void *)data, type, 2, height * width, {width, height}, {across, down}};
  const ops_view to = {
      copy.take(from.size, ops_size_of(type)), type, 2, from.size, {width, height}, {height, 1}};
  ops_copy(kernel, to, from);
  return {to.data, false, (int)height, 0};
}

/* Whether `next` follows the last of `count` matrices evenly. The second sets the stride. */
static bool extends(ops_blas_matrix &first, const ops_blas_matrix &next, int count,
                    size_t item_size) {
  const i64 distance = (i64)((uintptr_t)next.data - (uintptr_t)first.data) / (i64)item_size;
  if (count == 1)
    first.stride = distance;
  return next.is_transposed == first.is_transposed && next.leading == first.leading &&
         distance >= 0 && distance == ops_size_times(first.stride, count);
}

void ops_products::add(void *result, const void *left, i64 row_step, i64 left_step,
                       const void *right, i64 column_step, i64 right_step) {
  /* A row-major product is the column-major one of the same memory, with its factors swapped. */
  ops_memory right_copy(kernel), left_copy(kernel);
  const ops_gemm one = {type,
                        (int)columns,
                        (int)rows,
                        (int)depth,
                        1,
                        matrix(right_copy, right, columns, column_step, depth, right_step),
                        matrix(left_copy, left, depth, left_step, rows, row_step),
                        {result, false, (int)columns, 0}};
  const size_t size = ops_size_of(type);
  ops_gemm longer = batch;
  if (0 < batch.count && batch.count < INT32_MAX && extends(longer.a, one.a, batch.count, size) &&
      extends(longer.b, one.b, batch.count, size) &&
      extends(longer.c, one.c, batch.count, size < 4 ? 4 : size)) {
    batch = longer;
    batch.count++;
  } else {
    finish();
    batch = one;
  }
  if (one.a.data != right || one.b.data != left)
    finish();
}

void ops_products::finish() {
  if (batch.count > 0)
    ops_run_gemm(kernel, batch);
  batch.count = 0;
}
