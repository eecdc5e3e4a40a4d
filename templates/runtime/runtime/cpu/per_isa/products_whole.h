/* What products need for the integer type OPS_T. */
#if OPS_KIND(OPS_T) == OPS_KIND_SIGNED || OPS_KIND(OPS_T) == OPS_KIND_UNSIGNED

#define FN(name) OPS_OF(name##_, OPS_T)

/* Item j of `to` gets low[j * step] and high[j * step], or 0. Returns a bound on their magnitudes.
 */
OPS_INLINE f64 FN(pair_up)(u32 *restrict to, const OPS_T *low, const OPS_T *high, i64 step,
                           i64 count) {
  OPS_UNSIGNED(OPS_T) bits = 0;
  for (i64 j = 0; j < count; j++) {
    const OPS_T first = low[j * step], second = high ? high[j * step] : 0;
    to[j] = (u16)first | (u32)(u16)second << 16;
    bits |=
        (OPS_UNSIGNED(OPS_T))ops_abs(OPS_T, first) | (OPS_UNSIGNED(OPS_T))ops_abs(OPS_T, second);
  }
  return (f64)bits;
}

static f64 FN(pair_columns)(u32 *to, const ops_matrix *from, i64 rows, i64 columns) {
  f64 bound = 0;
  for (i64 i = 0, half = columns / 2; i < rows; i++, to += columns - half) {
    const OPS_T *row = (const OPS_T *)from->data + row_start(from, i);
    bound = ops_maximum(f64, bound, FN(pair_up)(to, row, row + 1, 2, half));
    bound = ops_maximum(f64, bound, FN(pair_up)(to + half, row + 2 * half, NULL, 1, columns % 2));
  }
  return bound;
}

static f64 FN(pair_rows)(u32 *to, const ops_matrix *from, i64 rows, i64 columns) {
  const OPS_T *data = from->data;
  f64 bound = 0;
  for (i64 i = 0; i < rows; i += 2, to += columns) {
    const OPS_T *next = i + 1 < rows ? data + row_start(from, i + 1) : NULL;
    bound = ops_maximum(f64, bound, FN(pair_up)(to, data + row_start(from, i), next, 1, columns));
  }
  return bound;
}

/* Both matrices have unit stride along their rows. Each term wraps around in OPS_T. */
static void FN(multiply)(const ops_product *job) {
  const i64 columns = job->columns;
  for (i64 i = 0; i < job->rows; i++) {
    const OPS_T *left = (const OPS_T *)job->a.data + row_start(&job->a, i);
    u64 *sums = (u64 *)job->products + i * columns;
    for (i64 k = 0; k < job->depth; k++) {
      const OPS_T factor = left[k], *right = (const OPS_T *)job->b.data + row_start(&job->b, k);
#pragma omp simd
      for (i64 j = 0; j < columns; j++)
        sums[j] += (u64)(OPS_T)(factor * right[j]);
    }
  }
}

#undef FN

#endif
