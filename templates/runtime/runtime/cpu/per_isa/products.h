/* The product of two matrices of OPS_T. The first has unit stride along its rows, and the second
 * along its rows or its columns. TIMES multiplies an item and a vector. */

#define FN(name) OPS_OF(name##_, OPS_T)
#define LANES ((i64)(OPS_VECTOR_BYTES / sizeof(OPS_T)))
#define VECTOR_AT(pointer) (*(FN(vector) *)(pointer))

typedef OPS_T FN(vector) __attribute__((vector_size(OPS_VECTOR_BYTES), aligned(1), may_alias));

/* One block of the product, summed in registers. `rows` and `vectors` are constants. */
OPS_INLINE void FN(block)(OPS_T *to, i64 to_step, bool adds, const OPS_T *a, i64 a_step,
                          const OPS_T *panel, i64 depth, int rows, int vectors) {
  FN(vector) sums[BLOCK_ROWS][BLOCK_VECTORS];
  UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < vectors; v++) sums[r][v] =
      (FN(vector)){0};
  for (i64 k = 0; k < depth; k++, panel += vectors * LANES)
    UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < vectors; v++) sums[r][v] +=
        TIMES(a[r * a_step + k], VECTOR_AT(panel + v * LANES));
  if (adds)
    UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < vectors; v++) sums[r][v] +=
        VECTOR_AT(to + r * to_step + v * LANES);
  UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < vectors; v++)
      VECTOR_AT(to + r * to_step + v * LANES) = sums[r][v];
}

static void FN(any_block)(OPS_T *to, i64 to_step, bool adds, const OPS_T *a, i64 a_step,
                          const OPS_T *panel, i64 depth, i64 rows, i64 vectors) {
#define CASE(ROWS, VECTORS)                                                                        \
  if (rows == ROWS && vectors == VECTORS)                                                          \
  FN(block)(to, to_step, adds, a, a_step, panel, depth, ROWS, VECTORS)
#if BLOCK_VECTORS == 4
  CASE(BLOCK_ROWS, 4);
  CASE(4, 4);
  CASE(2, 4);
  CASE(1, 4);
#endif
  CASE(BLOCK_ROWS, 2);
  CASE(4, 2);
  CASE(2, 2);
  CASE(1, 2);
  CASE(BLOCK_ROWS, 1);
  CASE(4, 1);
  CASE(2, 1);
  CASE(1, 1);
#undef CASE
}

/* The width of the next panel, in vectors. */
OPS_INLINE i64 FN(vectors_for)(i64 columns) {
  return columns > (BLOCK_VECTORS - 1) * LANES ? BLOCK_VECTORS : columns > LANES ? 2 : 1;
}

/* Copies part of b into panels, each in the order in which a block reads it. */
static void FN(pack)(const ops_product *job, i64 top, i64 depth, i64 left, i64 columns) {
  enum { FULL = BLOCK_VECTORS * LANES, BAND = 16 };
  const ops_matrix *b = &job->b;
  const OPS_T *corner = (const OPS_T *)b->data + left * b->column_step;
  const i64 in_order = b->column_step == 1 ? columns / FULL * FULL : 0, size = sizeof(OPS_T);
  /* By bands of rows, so that both sides are swept in runs of several cache lines. */
  for (i64 band = 0; band < depth; band += BAND) {
    const OPS_T *rows[BAND];
    const i64 count = ops_minimum(i64, BAND, depth - band);
    for (i64 k = 0; k < count; k++)
      rows[k] = corner + row_start(b, top + band + k);
    for (i64 j = 0; j < in_order; j += FULL) {
      OPS_T *to = (OPS_T *)job->panels + j * depth + band * FULL;
      for (i64 k = 0; k < count; k++)
        UNROLLED for (int v = 0; v < BLOCK_VECTORS; v++) VECTOR_AT(to + k * FULL + v * LANES) =
            VECTOR_AT(rows[k] + j + v * LANES);
    }
  }
  for (i64 j = in_order, width; j < columns; j += width) {
    width = FN(vectors_for)(columns - j) * LANES;
    OPS_T *panel = (OPS_T *)job->panels + j * depth;
    const OPS_T *from = corner + j * b->column_step;
    i64 used = ops_minimum(i64, width, columns - j);
    if (used < width)
      memset(panel, 0, (size_t)(depth * width * size));
    if (!b->starts)
      job->routines->copy_plane((ops_plane){(char *)panel, width * size, size},
                                (ops_plane){(char *)(from + row_start(b, top)), b->row_step * size,
                                            b->column_step * size},
                                depth, used, size);
    for (i64 k = 0; b->starts && k < depth; k++)
      memcpy(panel + k * width, from + row_start(b, top + k), (size_t)(used * size));
  }
}

/* A few rows of a, which stay in the L1 cache, times each of the panels. */
static void FN(sweep)(const ops_product *job, OPS_T *to, bool adds, const OPS_T *a, i64 rows,
                      i64 depth, i64 columns) {
  for (i64 j = 0, width; j < columns; j += width) {
    i64 vectors = FN(vectors_for)(columns - j);
    const OPS_T *panel = (const OPS_T *)job->panels + j * depth;
    width = vectors * LANES;
    if (j + width <= columns) {
      FN(any_block)(to + j, job->columns, adds, a, job->a.row_step, panel, depth, rows, vectors);
      continue;
    }
    _Alignas(64) OPS_T ragged[BLOCK_ROWS * BLOCK_VECTORS * LANES];
    FN(any_block)(ragged, width, false, a, job->a.row_step, panel, depth, rows, vectors);
    for (i64 r = 0; r < rows; r++) {
      OPS_T *row = to + r * job->columns + j;
      for (i64 at = 0; at < columns - j; at++)
        row[at] = ragged[r * width + at] + (adds ? row[at] : 0);
    }
  }
}

static void FN(by_blocks)(const ops_product *job) {
  const i64 deepest = ops_panel_depth(job->depth), widest = OPS_PANEL_BYTES / sizeof(OPS_T);
  for (i64 left = 0; left < job->columns; left += widest) {
    for (i64 top = 0; top < job->depth; top += deepest) {
      i64 depth = ops_minimum(i64, deepest, job->depth - top);
      i64 columns = ops_minimum(i64, widest, job->columns - left);
      FN(pack)(job, top, depth, left, columns);
      for (i64 i = 0, rows; i < job->rows; i += rows) {
        rows = rows_for(job->rows - i);
        FN(sweep)(job, (OPS_T *)job->products + i * job->columns + left, top > 0,
                  (const OPS_T *)job->a.data + row_start(&job->a, i) + top, rows, depth, columns);
      }
    }
  }
}

#if OPS_KIND(OPS_T) == OPS_KIND_FLOAT

/* A row of products is a sum of b's rows, of which a prefetcher follows only so many at once. */
static void FN(by_rows)(const ops_product *job, OPS_T *to, const OPS_T *a) {
  enum { MOST_ROWS = 12, VECTORS = 4 };
  const i64 columns = job->columns;
  for (i64 top = 0; top < job->depth; top += MOST_ROWS, a += MOST_ROWS) {
    const i64 depth = ops_minimum(i64, MOST_ROWS, job->depth - top);
    const OPS_T *rows[MOST_ROWS];
    for (i64 k = 0; k < depth; k++)
      rows[k] = (const OPS_T *)job->b.data + row_start(&job->b, top + k);
    i64 j = 0;
    for (; j + VECTORS * LANES <= columns; j += VECTORS * LANES) {
      FN(vector) sums[VECTORS];
      UNROLLED for (int v = 0; v < VECTORS; v++) sums[v] =
          top ? VECTOR_AT(to + j + v * LANES) : (FN(vector)){0};
      for (i64 k = 0; k < depth; k++)
        UNROLLED for (int v = 0; v < VECTORS; v++) sums[v] +=
            a[k] * VECTOR_AT(rows[k] + j + v * LANES);
      UNROLLED for (int v = 0; v < VECTORS; v++) VECTOR_AT(to + j + v * LANES) = sums[v];
    }
    if (top == 0)
      memset(to + j, 0, (size_t)(columns - j) * sizeof *to);
    for (i64 k = 0; k < depth && j < columns; k++)
#pragma omp simd
      for (i64 at = j; at < columns; at++)
        to[at] += a[k] * rows[k][at];
  }
}

static OPS_T FN(dot)(i64 depth, const OPS_T *a, const OPS_T *b) {
  FN(vector) even = {0}, odd = {0};
  i64 k = 0;
  for (; k + 2 * LANES <= depth; k += 2 * LANES) {
    even += VECTOR_AT(a + k) * VECTOR_AT(b + k);
    odd += VECTOR_AT(a + k + LANES) * VECTOR_AT(b + k + LANES);
  }
  even += odd;
  OPS_T total = k ? ops_sum_of(OPS_T, (const OPS_T *)&even, LANES) : 0;
  for (; k < depth; k++)
    total += a[k] * b[k];
  return total;
}

static void FN(multiply)(const ops_product *job) {
  if (job->panels) {
    FN(by_blocks)(job);
    return;
  }
  const ops_matrix *b = &job->b;
  for (i64 i = 0; i < job->rows; i++) {
    const OPS_T *a = (const OPS_T *)job->a.data + row_start(&job->a, i);
    OPS_T *to = (OPS_T *)job->products + i * job->columns;
    if (b->column_step == 1)
      FN(by_rows)(job, to, a);
    else
      for (i64 j = 0; j < job->columns; j++)
        to[j] = FN(dot)(job->depth, a, (const OPS_T *)b->data + b->offset + j * b->column_step);
  }
}

#endif

#undef FN
#undef LANES
#undef VECTOR_AT
