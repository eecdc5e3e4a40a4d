/* Strided copies of items as large as OPS_T, if it is unsigned. */
#if OPS_KIND(OPS_T) == OPS_KIND_UNSIGNED

#define FN(name) OPS_OF(name##_, OPS_T)
#define SIZE ((int64_t)sizeof(OPS_T))
#define SIDE (16 / SIZE)
#define COUNT (OPS_VECTOR_BYTES / SIZE)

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
#define TRANSPOSE(Line, load, zip_low, zip_high)                                                   \
  Line lines[SIDE], next[SIDE];                                                                    \
  _Pragma("GCC unroll 16") for (int i = 0; i < SIDE; i++) lines[i] = load;                         \
  _Pragma("GCC unroll 4") for (int round = 1; round < SIDE; round *= 2) {                          \
    _Pragma("GCC unroll 8") for (int i = 0; i < SIDE / 2; i++) {                                   \
      next[2 * i] = zip_low(lines[i], lines[i + SIDE / 2]);                                        \
      next[2 * i + 1] = zip_high(lines[i], lines[i + SIDE / 2]);                                   \
    }                                                                                              \
    _Pragma("GCC unroll 16") for (int i = 0; i < SIDE; i++) lines[i] = next[i];                    \
  }                                                                                                \
  _Pragma("GCC unroll 16") for (int i = 0; i < SIDE; i++)                                          \
      memcpy(moved(to, i, 0).data, &lines[i], sizeof(Line))

#define ZIP_LOW(a, b) ZIP(a, b, 0)
#define ZIP_HIGH(a, b) ZIP(a, b, SIDE / 2)

OPS_INLINE void FN(transpose_square)(ops_plane to, ops_plane from) {
  TRANSPOSE(FN(line), *(const FN(line) *)moved(from, 0, i).data, ZIP_LOW, ZIP_HIGH);
}

/* As many squares, side by side, as a vector holds. */
OPS_INLINE void FN(transpose_squares)(ops_plane to, ops_plane from) {
#if OPS_VECTOR_BYTES == 64
  TRANSPOSE(__m512i, spaced_lines(moved(from, 0, i).data, SIDE * from.step),
            OPS_OF(_mm512_unpacklo_epi, OPS_WIDTH(OPS_T)),
            OPS_OF(_mm512_unpackhi_epi, OPS_WIDTH(OPS_T)));
#elif OPS_VECTOR_BYTES == 32
  TRANSPOSE(__m256i, spaced_lines(moved(from, 0, i).data, SIDE * from.step),
            OPS_OF(_mm256_unpacklo_epi, OPS_WIDTH(OPS_T)),
            OPS_OF(_mm256_unpackhi_epi, OPS_WIDTH(OPS_T)));
#else
  FN(transpose_square)(to, from);
#endif
}

/* It runs along whichever side has its lines further apart, and so uses up each of those cache
 * lines at once: at a stride of a power of two, few of them can be cached together. The last
 * squares may overlap those before. */
OPS_INLINE void FN(transpose)(ops_plane to, ops_plane from, int64_t rows, int64_t width,
                              bool is_wide) {
  const int64_t span = is_wide ? COUNT : SIDE;
  bool along_source = ops_abs(i64, from.step) >= ops_abs(i64, to.row_step);
  int64_t outer = along_source ? width : rows, inner = along_source ? rows : width;
  for (int64_t o = 0; o < outer; o += along_source ? span : SIDE) {
    for (int64_t i = 0; i < inner; i += along_source ? SIDE : span) {
      int64_t r = ops_minimum(i64, along_source ? i : o, rows - SIDE);
      int64_t c = ops_minimum(i64, along_source ? o : i, width - span);
      if (is_wide)
        FN(transpose_squares)(moved(to, r, c), moved(from, r, c));
      else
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

static void FN(reverse_rows)(ops_plane to, ops_plane from, int64_t rows, int64_t width) {
  for (int64_t r = 0; r < rows; r++) {
    FN(item) *restrict target = (FN(item) *)moved(to, r, 0).data;
    const FN(item) *restrict source = (const FN(item) *)moved(from, r, 0).data;
    for (int64_t i = 0; i < width; i++)
      target[i] = source[-i];
  }
}

/* Takes the even or the odd items of two vectors. */
OPS_INLINE void FN(thin)(char *to, const char *from, int parity) {
  FN(splat) one = ((const FN(splat) *)from)[0], other = ((const FN(splat) *)from)[1], kept = {0};
#ifdef __clang__
  for (int i = 0; i < COUNT; i++)
    kept[i] = (i < COUNT / 2 ? one : other)[(2 * i + parity) % COUNT];
#else
#pragma GCC unroll 64
  for (int i = 0; i < COUNT; i++)
    kept[i] = (OPS_T)(2 * i + parity);
  kept = __builtin_shuffle(one, other, kept);
#endif
  *(FN(splat) *)to = kept;
}

/* Every other item of rows longer than a vector. The last step ends with the row's last item. */
static void FN(thin_rows)(ops_plane to, ops_plane from, int64_t rows, int64_t width) {
  for (int64_t r = 0; r < rows; r++) {
    for (int64_t at = 0; at + COUNT < width; at += COUNT)
      FN(thin)(moved(to, r, at).data, moved(from, r, at).data, 0);
    FN(thin)(moved(to, r, width - COUNT).data, moved(from, r, width - COUNT).data - SIZE, 1);
  }
}

static void FN(copy_plane)(ops_plane to, ops_plane from, int64_t rows, int64_t width) {
  bool is_packed = to.step == SIZE;
  bool turns = is_packed && from.row_step == SIZE && rows >= SIDE && width >= SIDE;
  if (is_packed && from.step == 0)
    FN(fill_rows)(to, from, rows, width);
  else if (turns && SIZE >= 4 && width >= COUNT)
    FN(transpose)(to, from, rows, width, true);
  else if (turns)
    FN(transpose)(to, from, rows, width, false);
  else if (is_packed && from.step == -SIZE && width >= 16)
    FN(reverse_rows)(to, from, rows, width);
  else if (is_packed && from.step == 2 * SIZE && width > COUNT)
    FN(thin_rows)(to, from, rows, width);
  else
    copy_items(to, from, rows, width, SIZE);
}

#undef FN
#undef SIZE
#undef SIDE
#undef COUNT
#undef ZIP_64
#undef ZIP_32
#undef ZIP_16
#undef ZIP_8
#undef ZIP
#undef ZIP_LOW
#undef ZIP_HIGH
#undef TRANSPOSE

#endif
