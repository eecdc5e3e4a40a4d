/* What products need for the integer type OPS_T. */
#if OPS_KIND(OPS_T) == OPS_KIND_SIGNED || OPS_KIND(OPS_T) == OPS_KIND_UNSIGNED

static f32 OPS_OF(to_floats_, OPS_T)(f32 *restrict to, const ops_matrix *from, i64 rows,
                                     i64 columns) {
  OPS_T least = 0, most = 0;
  for (i64 i = 0; i < rows; i++, to += columns) {
    const OPS_T *restrict row = (const OPS_T *)from->data + row_start(from, i);
    for (i64 j = 0; j < columns; j++) {
      to[j] = (f32)row[j];
      least = ops_minimum(OPS_T, least, row[j]);
      most = ops_maximum(OPS_T, most, row[j]);
    }
  }
  return fmaxf(-(f32)least, (f32)most);
}

/* Both matrices have unit stride along their rows. Each term wraps around in OPS_T. */
static void OPS_OF(multiply_, OPS_T)(const ops_product *job) {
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

#endif
