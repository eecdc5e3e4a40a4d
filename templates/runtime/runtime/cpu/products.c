#define _POSIX_C_SOURCE 200809L
#include "cpu/products.h"

#include "cpu/host.h"
#include "cpu/scope.h"
#include "cpu/settings.h"

#include <limits.h>
#include <pthread.h>

enum { CBLAS_ROW_MAJOR = 101, CBLAS_AS_IS = 111, CBLAS_TRANSPOSED = 112 };

/* Below these a BLAS spends longer packing than the runtime's own loops take. */
enum { LEAST_ROWS = 4, LEAST_WORK = 4096 };

static ops_blas (*open_blas)(void);
static ops_blas blas;
static pthread_once_t blas_opened = PTHREAD_ONCE_INIT;

void ops_offer_blas(ops_blas (*open)(void)) { open_blas = open; }

static void open_offered_blas(void) {
  if (open_blas)
    blas = open_blas();
}

static bool is_inside(const ops_matrix *matrix, i64 rows, i64 columns) {
  double down = (double)(rows - 1) * (double)matrix->row_step;
  double across = (double)(columns - 1) * (double)matrix->column_step;
  double first = (double)matrix->offset + (down < 0 ? down : 0) + (across < 0 ? across : 0);
  double last = (double)matrix->offset + (down > 0 ? down : 0) + (across > 0 ? across : 0);
  return first >= 0 && last < (double)matrix->size;
}

static const void *start_of(const ops_matrix *matrix) {
  return (const char *)matrix->data + matrix->offset * (i64)ops_size_of(matrix->type);
}

static bool has_rows(const ops_matrix *matrix, i64 columns) {
  return matrix->column_step == 1 && matrix->row_step >= columns && matrix->row_step <= INT_MAX;
}

static bool has_columns(const ops_matrix *matrix, i64 rows) {
  return matrix->row_step == 1 && matrix->column_step >= rows && matrix->column_step <= INT_MAX;
}

/* Leaves the matrix of `type`, with unit stride along its rows or its columns. */
static ops_status make_plain(ops_kernel *kernel, int slot, ops_type type, ops_matrix *matrix,
                             i64 rows, i64 columns) {
  if (rows == 1)
    matrix->row_step = matrix->column_step == 1 ? columns : 1;
  if (columns == 1)
    matrix->column_step = matrix->row_step == 1 && rows > 1 ? rows : 1;
  if (matrix->type == type && (has_rows(matrix, columns) || has_columns(matrix, rows)))
    return OPS_OK;
  i64 size = ops_size_times(rows, columns);
  void *copy = ops_reserve(kernel, slot, size, ops_size_of(type));
  if (!copy)
    return OPS_MEMORY_ERROR;
  bool by_columns = has_columns(matrix, rows);
  ops_view from = {(void *)start_of(matrix),
                   matrix->type,
                   2,
                   size,
                   {rows, columns},
                   {matrix->row_step, matrix->column_step}};
  ops_view to = {
      copy, type, 2, size, {rows, columns}, {by_columns ? 1 : columns, by_columns ? rows : 1}};
  *matrix = (ops_matrix){copy, type, size, 0, to.strides[0], to.strides[1]};
  return ops_copy(kernel, &to, &from);
}

static bool multiply_by_blas(ops_type type, void *products, i64 rows, i64 columns, i64 depth,
                             const ops_matrix *a, const ops_matrix *b) {
  if (rows < LEAST_ROWS || (double)rows * (double)columns * (double)depth < LEAST_WORK ||
      rows > INT_MAX || columns > INT_MAX || depth > INT_MAX)
    return false;
  pthread_once(&blas_opened, open_offered_blas);
  if (!blas.sgemm || !blas.dgemm)
    return false;
  int m = (int)rows, n = (int)columns, k = (int)depth;
  int a_form = has_rows(a, depth) ? CBLAS_AS_IS : CBLAS_TRANSPOSED;
  int b_form = has_rows(b, columns) ? CBLAS_AS_IS : CBLAS_TRANSPOSED;
  int a_step = (int)(a_form == CBLAS_AS_IS ? a->row_step : a->column_step);
  int b_step = (int)(b_form == CBLAS_AS_IS ? b->row_step : b->column_step);
  if (type == OPS_TYPE_f32)
    blas.sgemm(CBLAS_ROW_MAJOR, a_form, b_form, m, n, k, 1, start_of(a), a_step, start_of(b),
               b_step, 0, products, n);
  else
    blas.dgemm(CBLAS_ROW_MAJOR, a_form, b_form, m, n, k, 1, start_of(a), a_step, start_of(b),
               b_step, 0, products, n);
  return true;
}

static void fill(ops_type type, void *products, i64 count, double value) {
  for (i64 i = 0; i < count; i++)
    if (type == OPS_TYPE_f32)
      ((f32 *)products)[i] = (f32)value;
    else
      ((f64 *)products)[i] = value;
}

OPS_ISA_TABLE(multipliers, ops_multiplier, ops_plain_products);

static ops_status multiply(ops_kernel *kernel, ops_type type, void *products, i64 rows, i64 columns,
                           i64 depth, ops_matrix a, ops_matrix b) {
  OPS_TRY(make_plain(kernel, 0, type, &a, rows, depth));
  OPS_TRY(make_plain(kernel, 1, type, &b, depth, columns));
  if (!multiply_by_blas(type, products, rows, columns, depth, &a, &b)) {
    const ops_multiplier *own = multipliers[ops_cpu_isa()];
    (type == OPS_TYPE_f32 ? own->of_f32 : own->of_f64)(products, rows, columns, depth, &a, &b);
  }
  return OPS_OK;
}

ops_status ops_multiply(ops_kernel *kernel, ops_type type, void *products, i64 rows, i64 columns,
                        i64 depth, ops_matrix a, ops_matrix b) {
  if (rows <= 0 || columns <= 0)
    return OPS_OK;
  if (depth <= 0 || !is_inside(&a, rows, depth) || !is_inside(&b, depth, columns)) {
    fill(type, products, rows * columns, depth <= 0 ? 0 : NAN);
    return OPS_OK;
  }
  ops_kernel inner;
  ops_open_scope(&inner, kernel);
  ops_status status = multiply(&inner, type, products, rows, columns, depth, a, b);
  ops_close_scope(&inner);
  return status;
}
