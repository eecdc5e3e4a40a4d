/* Strided copies of items as large as OPS_T, if it is unsigned. */
#if OPS_KIND(OPS_T) == OPS_KIND_UNSIGNED

#define FN(name) OPS_OF(name##_, OPS_T)
#define SIZE ((int64_t)sizeof(OPS_T))
#define SIDE (16 / SIZE)

typedef OPS_T FN(item) __attribute__((aligned(1), may_alias));
typedef OPS_T FN(line) __attribute__((vector_size(16), aligned(1), may_alias));
typedef OPS_T FN(splat) __attribute__((vector_size(OPS_VECTOR_BYTES), aligned(1), may_alias));

/* The places, in two lines laid end to end, that interleave them from item n of each. */
#define ZIP_64(n) n, n + SIDE
#define ZIP_32(n) ZIP_64(n), ZIP_64(n + 1)
#define ZIP_16(n) ZIP_32(n), ZIP_32(n + 2)
#define ZIP_8(n) ZIP_16(n), ZIP_16(n + 4)
#ifdef __clang__
#define ZIP(a, b, n) __builtin_shufflevector(a, b, OPS_OF(ZIP_, OPS_WIDTH(OPS_T))(n))
#else
#define ZIP(a, b, n) __builtin_shuffle(a, b, (FN(line)){OPS_OF(ZIP_, OPS_WIDTH(OPS_T))(n)})
#endif

/* Interleaving the two halves of a square, log2(SIDE) times over, transposes it. */
OPS_INLINE void FN(transpose_square)(ops_plane to, ops_plane from) {
  FN(line) lines[SIDE], next[SIDE];
#pragma GCC unroll 16
  for (int i = 0; i < SIDE; i++)
    lines[i] = *(const FN(line) *)moved(from, 0, i).data;
#pragma GCC unroll 4
  for (int round = 1; round < SIDE; round *= 2) {
#pragma GCC unroll 8
    for (int i = 0; i < SIDE / 2; i++) {
      next[2 * i] = ZIP(lines[i], lines[i + SIDE / 2], 0);
      next[2 * i + 1] = ZIP(lines[i], lines[i + SIDE / 2], SIDE / 2);
    }
#pragma GCC unroll 16
    for (int i = 0; i < SIDE; i++)
      lines[i] = next[i];
  }
#pragma GCC unroll 16
  for (int i = 0; i < SIDE; i++)
    *(FN(line) *)moved(to, i, 0).data = lines[i];
}

/* It runs along whichever side has its lines further apart, and so uses up each of those cache
 * lines at once: at a stride of a power of two, few of them can be cached together. The last
 * squares may overlap those before. */
static void FN(transpose)(ops_plane to, ops_plane from, int64_t rows, int64_t width) {
  bool along_source = ops_abs(i64, from.step) >= ops_abs(i64, to.row_step);
  int64_t outer = along_source ? width : rows, inner = along_source ? rows : width;
  for (int64_t o = 0; o < outer; o += SIDE) {
    for (int64_t i = 0; i < inner; i += SIDE) {
      int64_t r = ops_minimum(i64, along_source ? i : o, rows - SIDE);
      int64_t c = ops_minimum(i64, along_source ? o : i, width - SIDE);
      FN(transpose_square)(moved(to, r, c), moved(from, r, c));
    }
  }
}

/* Each row repeats one item. */
static void FN(fill_rows)(ops_plane to, ops_plane from, int64_t rows, int64_t width) {
  int64_t size = width * SIZE, r = 0;
  if (size >= OPS_VECTOR_BYTES) {
    for (; r < rows; r++) {
      FN(splat) items = (FN(splat)){0} + *(const FN(item) *)moved(from, r, 0).data;
      char *row = moved(to, r, 0).data;
      for (int64_t at = 0; at < size - OPS_VECTOR_BYTES; at += OPS_VECTOR_BYTES)
        *(FN(splat) *)(row + at) = items;
      *(FN(splat) *)(row + size - OPS_VECTOR_BYTES) = items;
    }
  } else if (to.row_step == size && size <= 16) {
    /* One store a row, which spills into rows that are still to be written. */
    for (; (rows - r) * size >= 16; r++)
      *(FN(line) *)moved(to, r, 0).data = (FN(line)){0} + *(const FN(item) *)moved(from, r, 0).data;
  } else if (to.row_step == size) {
    for (; (rows - r) * size >= OPS_VECTOR_BYTES; r++)
      *(FN(splat) *)moved(to, r, 0).data =
          (FN(splat)){0} + *(const FN(item) *)moved(from, r, 0).data;
  }
  if (r < rows)
    copy_items(moved(to, r, 0), moved(from, r, 0), rows - r, width, SIZE);
}

/* `step` is a constant number of items, so that the loop vectorises. */
OPS_INLINE void FN(gather_rows)(ops_plane to, ops_plane from, int64_t rows, int64_t width,
                                int64_t step) {
  for (int64_t r = 0; r < rows; r++) {
    FN(item) *restrict target = (FN(item) *)moved(to, r, 0).data;
    const FN(item) *restrict source = (const FN(item) *)moved(from, r, 0).data;
    for (int64_t i = 0; i < width; i++)
      target[i] = source[i * step];
  }
}

static void FN(copy_plane)(ops_plane to, ops_plane from, int64_t rows, int64_t width) {
  bool is_packed = to.step == SIZE;
  if (is_packed && from.step == 0)
    FN(fill_rows)(to, from, rows, width);
  else if (is_packed && from.row_step == SIZE && rows >= SIDE && width >= SIDE)
    FN(transpose)(to, from, rows, width);
  else if (is_packed && from.step == -SIZE && width >= 16)
    FN(gather_rows)(to, from, rows, width, -1);
  else if (is_packed && from.step == 2 * SIZE && width >= 16)
    FN(gather_rows)(to, from, rows, width, 2);
  else
    copy_items(to, from, rows, width, SIZE);
}

#undef FN
#undef SIZE
#undef SIDE
#undef ZIP_64
#undef ZIP_32
#undef ZIP_16
#undef ZIP_8
#undef ZIP

#endif
