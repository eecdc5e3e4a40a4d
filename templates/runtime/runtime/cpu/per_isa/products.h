/* The product of two matrices of OPS_T, of which b has unit stride one way or the other. */

/* A row of products is a sum of b's rows, taken four at a time to spare its loads and stores. */
static void OPS_OF(add_rows_, OPS_T)(OPS_T *restrict row, i64 columns, i64 depth, const OPS_T *a,
                                     i64 a_step, const OPS_T *b, i64 b_step) {
  memset(row, 0, (size_t)columns * sizeof *row);
  i64 k = 0;
  for (; k + 4 <= depth; k += 4, a += 4 * a_step, b += 4 * b_step)
#pragma omp simd
    for (i64 j = 0; j < columns; j++)
      row[j] += (a[0] * b[j] + a[a_step] * b[b_step + j]) +
                (a[2 * a_step] * b[2 * b_step + j] + a[3 * a_step] * b[3 * b_step + j]);
  for (; k < depth; k++, a += a_step, b += b_step)
#pragma omp simd
    for (i64 j = 0; j < columns; j++)
      row[j] += a[0] * b[j];
}

static OPS_T OPS_OF(dot_, OPS_T)(i64 depth, const OPS_T *a, i64 a_step, const OPS_T *b) {
  enum { LANES = 128 / sizeof(OPS_T) };
  OPS_T total = 0;
  i64 k = 0;
  if (a_step == 1 && depth >= LANES) {
    OPS_T lanes[LANES] = {0};
    for (; k + LANES <= depth; k += LANES)
#pragma omp simd
      for (int lane = 0; lane < LANES; lane++)
        lanes[lane] += a[k + lane] * b[k + lane];
    total = ops_sum_of(OPS_T, lanes, LANES);
  }
  for (; k < depth; k++)
    total += a[k * a_step] * b[k];
  return total;
}

static void OPS_OF(multiply_, OPS_T)(void *products, i64 rows, i64 columns, i64 depth,
                                     const ops_matrix *a, const ops_matrix *b) {
  const OPS_T *right = (const OPS_T *)b->data + b->offset;
  for (i64 i = 0; i < rows; i++) {
    const OPS_T *left = (const OPS_T *)a->data + a->offset + i * a->row_step;
    OPS_T *row = (OPS_T *)products + i * columns;
    if (b->column_step == 1)
      OPS_OF(add_rows_, OPS_T)(row, columns, depth, left, a->column_step, right, b->row_step);
    else
      for (i64 j = 0; j < columns; j++)
        row[j] = OPS_OF(dot_, OPS_T)(depth, left, a->column_step, right + j * b->column_step);
  }
}
