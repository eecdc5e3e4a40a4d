#include "cpu/products.h"

#include "cpu/blas.h"
#include "cpu/scope.h"
#include "cpu/settings.h"

/* With fewer rows or columns, packing would take longer than it saves. */
enum { LEAST_PACKED = 3 };

enum { SLOT_A, SLOT_B, SLOT_PANELS, SLOT_PAIRS_A, SLOT_PAIRS_B, SLOT_NARROW_SUMS };

OPS_ISA_TABLE(multipliers, ops_multiplier, ops_multiplier);

static bool is_inside(const ops_matrix *matrix, i64 rows, i64 columns) {
  if (matrix->starts)
    return true;
  double down = (double)(rows - 1) * (double)matrix->row_step;
  double across = (double)(columns - 1) * (double)matrix->column_step;
  double first = (double)matrix->offset + (down < 0 ? down : 0) + (across < 0 ? across : 0);
  double last = (double)matrix->offset + (down > 0 ? down : 0) + (across > 0 ? across : 0);
  return first >= 0 && last < (double)matrix->size;
}

/* Rows that have their own starts may overlap, so they are converted where they lie. */
static ops_status widen_unfolded(ops_kernel *kernel, ops_matrix *matrix, i64 rows, i64 columns) {
  i64 size = 0;
  for (i64 row = 0; row < rows; row++)
    size = ops_maximum(i64, size, matrix->starts[row] + columns);
  f32 *copy = ops_reserve(kernel, SLOT_B, size, sizeof *copy);
  if (!copy)
    return OPS_MEMORY_ERROR;
  kernel->run->routines->converters[matrix->type]->widen(copy, matrix->data, size);
  matrix->data = copy;
  matrix->type = OPS_TYPE_f32;
  return OPS_OK;
}

/* Leaves the matrix of `type`, with unit stride along its rows or, if allowed, its columns. */
static ops_status make_plain(ops_kernel *kernel, int slot, ops_type type, ops_matrix *matrix,
                             i64 rows, i64 columns, bool may_turn) {
  if (matrix->starts)
    return matrix->type == type ? OPS_OK : widen_unfolded(kernel, matrix, rows, columns);
  bool by_columns = may_turn && rows > 1 && (matrix->row_step == 1 || columns == 1);
  if (columns == 1)
    matrix->column_step = by_columns ? rows : 1;
  if (matrix->type == type && (by_columns ? matrix->row_step : matrix->column_step) == 1)
    return OPS_OK;
  i64 size = ops_size_times(rows, columns);
  void *copy = ops_reserve(kernel, slot, size, ops_size_of(type));
  if (!copy)
    return OPS_MEMORY_ERROR;
  ops_view from = {(void *)ops_start_of(matrix),           matrix->type, 2, size, {rows, columns},
                   {matrix->row_step, matrix->column_step}};
  ops_view to = {
      copy, type, 2, size, {rows, columns}, {by_columns ? 1 : columns, by_columns ? rows : 1}};
  *matrix = (ops_matrix){copy, type, size, 0, to.strides[0], to.strides[1], NULL};
  return ops_copy(kernel, &to, &from);
}

static ops_status reserve_panels(ops_kernel *kernel, ops_type type, ops_product *job) {
  /* The last panel is padded by less than the widest vector. */
  i64 row_size = ops_minimum(i64, OPS_PANEL_BYTES, job->columns * (i64)ops_size_of(type) + 64);
  job->panels = ops_reserve(kernel, SLOT_PANELS, ops_panel_depth(job->depth), (size_t)row_size);
  return job->panels ? OPS_OK : OPS_MEMORY_ERROR;
}

static ops_status multiply_floats(ops_kernel *kernel, ops_type type, ops_product *job) {
  OPS_TRY(make_plain(kernel, SLOT_A, type, &job->a, job->rows, job->depth, false));
  OPS_TRY(make_plain(kernel, SLOT_B, type, &job->b, job->depth, job->columns, true));
  if (ops_multiply_by_blas(type, job))
    return OPS_OK;
  if (job->rows >= LEAST_PACKED && (job->columns >= LEAST_PACKED || job->b.column_step == 1))
    OPS_TRY(reserve_panels(kernel, type, job));
  const ops_multiplier *loops = multipliers[ops_cpu_isa()];
  (type == OPS_TYPE_f32 ? loops->of_f32 : loops->of_f64)(job);
  return OPS_OK;
}

/* Small integers, such as quantised ones, are multiplied as i16, as far as sums of i32 stay exact.
 */
static ops_status add_small_products(ops_kernel *kernel, const ops_product *job, bool *is_done) {
  enum { LEAST_PAIRS = 16 };
  const ops_multiplier *loops = multipliers[ops_cpu_isa()];
  const i64 rows = job->rows, columns = job->columns, pairs = ops_pieces(job->depth, 2);
  u32 *a = ops_reserve(kernel, SLOT_PAIRS_A, ops_size_times(rows, pairs), sizeof *a);
  u32 *b = ops_reserve(kernel, SLOT_PAIRS_B, ops_size_times(pairs, columns), sizeof *b);
  u32 *sums = ops_reserve(kernel, SLOT_NARROW_SUMS, rows * columns, sizeof *sums);
  if (!a || !b || !sums)
    return OPS_MEMORY_ERROR;
  const struct ops_whole_loops *whole = &loops->whole[job->a.type];
  double left = whole->pair_columns(a, &job->a, rows, job->depth);
  double right = whole->pair_rows(b, &job->b, job->depth, columns);
  bool wraps = left * right >= ldexp(1, 8 * (int)ops_size_of(job->a.type) - 1);
  i64 most = (i64)(INT32_MAX / fmax(2 * left * right, 1));
  *is_done = !wraps && fmax(left, right) <= INT16_MAX && most >= LEAST_PAIRS;
  for (i64 top = 0; *is_done && top < pairs; top += most) {
    ops_product part = *job;
    part.products = sums;
    part.depth = ops_minimum(i64, most, pairs - top);
    part.a = (ops_matrix){a, OPS_TYPE_u32, rows * pairs, top, pairs, 1, NULL};
    part.b = (ops_matrix){b, OPS_TYPE_u32, pairs * columns, top * columns, columns, 1, NULL};
    OPS_TRY(reserve_panels(kernel, OPS_TYPE_u32, &part));
    loops->of_pairs(&part);
    loops->add_narrow(job->products, sums, rows * columns);
  }
  return OPS_OK;
}

static ops_status multiply_integers(ops_kernel *kernel, ops_product *job) {
  OPS_TRY(make_plain(kernel, SLOT_A, job->a.type, &job->a, job->rows, job->depth, false));
  OPS_TRY(make_plain(kernel, SLOT_B, job->b.type, &job->b, job->depth, job->columns, false));
  memset(job->products, 0, (size_t)(job->rows * job->columns) * sizeof(u64));
  bool is_done = false;
  if (job->rows >= LEAST_PACKED)
    OPS_TRY(add_small_products(kernel, job, &is_done));
  if (!is_done)
    multipliers[ops_cpu_isa()]->whole[job->a.type].add_products(job);
  return OPS_OK;
}

static void fill(ops_type type, void *products, i64 count, double value) {
  for (i64 i = 0; i < count; i++)
    if (type == OPS_TYPE_f32)
      ((f32 *)products)[i] = (f32)value;
    else if (type == OPS_TYPE_f64)
      ((f64 *)products)[i] = value;
    else
      ((u64 *)products)[i] = value == 0 ? 0 : INT64_MAX;
}

ops_status ops_multiply(ops_kernel *kernel, ops_type type, void *products, i64 rows, i64 columns,
                        i64 depth, ops_matrix a, ops_matrix b) {
  if (rows <= 0 || columns <= 0)
    return OPS_OK;
  if (depth <= 0 || !is_inside(&a, rows, depth) || !is_inside(&b, depth, columns)) {
    fill(type, products, rows * columns, depth <= 0 ? 0 : NAN);
    return OPS_OK;
  }
  ops_product job = {products, rows, columns, depth, a, b, NULL, kernel->run->routines};
  ops_kernel inner;
  ops_open_scope(&inner, kernel);
  bool is_float = type == OPS_TYPE_f32 || type == OPS_TYPE_f64;
  ops_status status =
      is_float ? multiply_floats(&inner, type, &job) : multiply_integers(&inner, &job);
  ops_close_scope(&inner);
  return status;
}
