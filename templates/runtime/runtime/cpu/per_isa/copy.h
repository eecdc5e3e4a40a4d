/* Strided copies. */
#ifndef OPS_COPY_H
#define OPS_COPY_H

#include "cpu/per_isa/vector.h"
#include "cpu/routines.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

void OPS_PER_ISA(ops_stream)(char *to, const char *from, size_t size) {
  size_t done = 0;
#ifdef __x86_64__
  done = ops_minimum(u64, (0 - (uintptr_t)to) % 64, size);
  memcpy(to, from, done);
  for (size_t end = size - (size - done) % 64; done < end; done += OPS_VECTOR_BYTES) {
#if OPS_VECTOR_BYTES == 64
    _mm512_stream_si512((void *)(to + done), _mm512_loadu_si512(from + done));
#elif OPS_VECTOR_BYTES == 32
    _mm256_stream_si256((void *)(to + done), _mm256_loadu_si256((const void *)(from + done)));
#else
    _mm_stream_si128((void *)(to + done), _mm_loadu_si128((const void *)(from + done)));
#endif
  }
#endif
  memcpy(to + done, from + done, size - done);
}

static void end_stream(void) {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

OPS_INLINE ops_plane turned(ops_plane plane) {
  return (ops_plane){plane.data, plane.step, plane.row_step};
}

OPS_INLINE ops_plane moved(ops_plane plane, int64_t rows, int64_t items) {
  plane.data += rows * plane.row_step + items * plane.step;
  return plane;
}

/* Rows of at least `piece` bytes, a constant. The last piece may overlap the one before. */
OPS_INLINE void copy_in_pieces(ops_plane to, ops_plane from, int64_t rows, int64_t size,
                               int64_t piece) {
  for (int64_t r = 0; r < rows; r++) {
    char *target = moved(to, r, 0).data, *source = moved(from, r, 0).data;
    memcpy(target, source, (size_t)piece);
    for (int64_t at = piece; piece == OPS_VECTOR_BYTES && at < size - piece; at += piece)
      memcpy(target + at, source + at, (size_t)piece);
    memcpy(target + size - piece, source + size - piece, (size_t)piece);
  }
}

/* Rows of `size` bytes with no gaps. */
static void copy_rows(ops_plane to, ops_plane from, int64_t rows, int64_t size) {
  if (from.row_step == 0 && to.row_step == size && size < 256) {
    memcpy(to.data, from.data, (size_t)size);
    for (int64_t done = size, all = rows * size; done < all; done *= 2)
      memcpy(to.data + done, to.data, (size_t)ops_minimum(i64, done, all - done));
  } else if (from.row_step == size && to.row_step == size) {
    memcpy(to.data, from.data, (size_t)(rows * size));
  } else if (size > 1024) {
    for (int64_t r = 0; r < rows; r++)
      memcpy(moved(to, r, 0).data, moved(from, r, 0).data, (size_t)size);
  } else if (size >= OPS_VECTOR_BYTES) {
    copy_in_pieces(to, from, rows, size, OPS_VECTOR_BYTES);
  } else if (size >= 32) {
    copy_in_pieces(to, from, rows, size, 32);
  } else if (size >= 16) {
    copy_in_pieces(to, from, rows, size, 16);
  } else if (size >= 8) {
    copy_in_pieces(to, from, rows, size, 8);
  } else if (size >= 4) {
    copy_in_pieces(to, from, rows, size, 4);
  } else if (size >= 2) {
    copy_in_pieces(to, from, rows, size, 2);
  } else {
    copy_in_pieces(to, from, rows, size, 1);
  }
}

/* One item at a time, along the longer side. `size` is a constant. */
OPS_INLINE void copy_items(ops_plane to, ops_plane from, int64_t rows, int64_t width, size_t size) {
  /* Items a page apart share a set of the cache, and evict each other. */
  bool is_far = ops_abs(i64, from.step) >= 2048 && ops_abs(i64, from.row_step) < 2048 &&
                ops_abs(i64, to.row_step) < 2048;
  bool turns = (width < 8 && rows > width) || (is_far && rows >= 8);
  ops_plane target = turns ? turned(to) : to, source = turns ? turned(from) : from;
  int64_t outer = turns ? width : rows, inner = turns ? rows : width;
  for (int64_t r = 0; r < outer; r++) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < inner; i++)
      memcpy(moved(target, r, i).data, moved(source, r, i).data, size);
  }
}

/* Lines of 16 bytes that lie `step` apart, as one vector. */
#if OPS_VECTOR_BYTES == 64
OPS_INLINE __m512i spaced_lines(const char *first, int64_t step) {
  __m512i lines = _mm512_castsi128_si512(_mm_loadu_si128((const void *)first));
  lines = _mm512_inserti32x4(lines, _mm_loadu_si128((const void *)(first + step)), 1);
  lines = _mm512_inserti32x4(lines, _mm_loadu_si128((const void *)(first + 2 * step)), 2);
  return _mm512_inserti32x4(lines, _mm_loadu_si128((const void *)(first + 3 * step)), 3);
}
#elif OPS_VECTOR_BYTES == 32
OPS_INLINE __m256i spaced_lines(const char *first, int64_t step) {
  return _mm256_loadu2_m128i((const void *)(first + step), (const void *)first);
}
#endif

#define OPS_TEMPLATE "cpu/per_isa/copy_sized.h"
#include "kernel/scalar/each_type.h"

static void copy_plane(ops_plane to, ops_plane from, int64_t rows, int64_t width,
                       int64_t item_size) {
  if (to.step != item_size && to.row_step == item_size)
    copy_plane(turned(to), turned(from), width, rows, item_size);
  else if (to.step == item_size && from.step == item_size)
    copy_rows(to, from, rows, width * item_size);
  else if (item_size == 1)
    copy_plane_u8(to, from, rows, width);
  else if (item_size == 2)
    copy_plane_u16(to, from, rows, width);
  else if (item_size == 4)
    copy_plane_u32(to, from, rows, width);
  else if (item_size == 8)
    copy_plane_u64(to, from, rows, width);
  else
    copy_items(to, from, rows, width, 16);
}

#endif
