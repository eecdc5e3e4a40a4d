#define _POSIX_C_SOURCE 200809L
#include "cpu/blas.h"

#include "cpu/host.h"

#include <limits.h>
#include <pthread.h>

enum { CBLAS_ROW_MAJOR = 101, CBLAS_AS_IS = 111, CBLAS_TRANSPOSED = 112 };

/* A BLAS packs both matrices, which on a smaller product costs more than it gains. */
enum { LEAST_SIDE = 96 };

static ops_blas (*open_blas)(void);
static ops_blas blas;
static pthread_once_t blas_opened = PTHREAD_ONCE_INIT;

void ops_offer_blas(ops_blas (*open)(void)) { open_blas = open; }

static void open_offered_blas(void) {
  if (open_blas)
    blas = open_blas();
}

static bool is_within(i64 least, i64 value) { return least <= value && value <= INT_MAX; }

/* Returns 0 for a layout that a BLAS does not take. */
static int form_of(const ops_matrix *matrix, i64 rows, i64 columns) {
  if (matrix->starts)
    return 0;
  if (matrix->column_step == 1 && is_within(columns, matrix->row_step))
    return CBLAS_AS_IS;
  return matrix->row_step == 1 && is_within(rows, matrix->column_step) ? CBLAS_TRANSPOSED : 0;
}

static int leading_step(const ops_matrix *matrix, int form) {
  return (int)(form == CBLAS_AS_IS ? matrix->row_step : matrix->column_step);
}

bool ops_multiply_by_blas(ops_type type, const ops_product *job) {
  if (!is_within(LEAST_SIDE, job->rows) || !is_within(LEAST_SIDE, job->columns) ||
      !is_within(LEAST_SIDE, job->depth))
    return false;
  int m = (int)job->rows, n = (int)job->columns, k = (int)job->depth;
  int a_form = form_of(&job->a, m, k), b_form = form_of(&job->b, k, n);
  if (!a_form || !b_form)
    return false;
  pthread_once(&blas_opened, open_offered_blas);
  if (!blas.sgemm || !blas.dgemm)
    return false;
  const void *a = ops_start_of(&job->a), *b = ops_start_of(&job->b);
  int a_step = leading_step(&job->a, a_form), b_step = leading_step(&job->b, b_form);
  if (type == OPS_TYPE_f32)
    blas.sgemm(CBLAS_ROW_MAJOR, a_form, b_form, m, n, k, 1, a, a_step, b, b_step, 0, job->products,
               n);
  else
    blas.dgemm(CBLAS_ROW_MAJOR, a_form, b_form, m, n, k, 1, a, a_step, b, b_step, 0, job->products,
               n);
  return true;
}
