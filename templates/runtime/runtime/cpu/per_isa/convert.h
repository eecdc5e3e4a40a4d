/* Arrays of halves to and from f32. */
#ifndef OPS_CONVERT_H
#define OPS_CONVERT_H

#include "cpu/per_isa/vector.h"
#include "cpu/reduce.h"
#include "cpu/routines.h"

#ifdef __F16C__
#include <immintrin.h>
#endif

OPS_INLINE void widen_f16(f32 *restrict to, const u16 *restrict from, int64_t count) {
  int64_t i = 0;
#ifdef __AVX512F__
  for (; i + 16 <= count; i += 16)
    _mm512_storeu_ps(to + i, _mm512_cvtph_ps(_mm256_loadu_si256((const void *)(from + i))));
#endif
#ifdef __F16C__
  for (; i + 8 <= count; i += 8)
    _mm256_storeu_ps(to + i, _mm256_cvtph_ps(_mm_loadu_si128((const void *)(from + i))));
  for (; i < count; i++)
    to[i] = _cvtsh_ss(from[i]);
#else
#pragma omp simd
  for (int64_t at = i; at < count; at++)
    to[at] = ops_widen_f16(from[at]);
#endif
}

OPS_INLINE void narrow_f16(u16 *restrict to, const f32 *restrict from, int64_t count) {
  int64_t i = 0;
#ifdef __AVX512F__
  for (; i + 16 <= count; i += 16)
    _mm256_storeu_si256((void *)(to + i),
                        _mm512_cvtps_ph(_mm512_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
#endif
#ifdef __F16C__
  for (; i + 8 <= count; i += 8)
    _mm_storeu_si128((void *)(to + i),
                     _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT));
  for (; i < count; i++)
    to[i] = (u16)_mm_cvtsi128_si32(_mm_cvtps_ph(_mm_set_ss(from[i]), _MM_FROUND_TO_NEAREST_INT));
#else
#pragma omp simd
  for (int64_t at = i; at < count; at++)
    to[at] = ops_narrow_f16(from[at]);
#endif
}

OPS_INLINE void widen_bf16(f32 *restrict to, const u16 *restrict from, int64_t count) {
  int64_t i = 0;
#ifdef __AVX512F__
  for (; i + 16 <= count; i += 16)
    _mm512_storeu_si512(
        to + i,
        _mm512_slli_epi32(_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)(from + i))), 16));
#endif
#ifdef __AVX2__
  for (; i + 8 <= count; i += 8)
    _mm256_storeu_si256(
        (void *)(to + i),
        _mm256_slli_epi32(_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)(from + i))), 16));
#endif
  for (; i < count; i++)
    to[i] = ops_widen_bf16(from[i]);
}

OPS_INLINE void narrow_bf16(u16 *restrict to, const f32 *restrict from, int64_t count) {
#pragma omp simd
  for (int64_t i = 0; i < count; i++)
    to[i] = ops_narrow_bf16(from[i]);
}

/* Tiles are converted in turn, which the hardware's prefetcher follows badly. So each cache line of
 * halves asks for one that is two tiles ahead. */
#define DEFINE_CONVERSION(name, To, From, convert, halves)                                         \
  void OPS_PER_ISA(name)(To *restrict to, const From *restrict from, int64_t count) {              \
    enum { LINE = 32, AHEAD = 4096 };                                                              \
    for (; count >= LINE; count -= LINE, to += LINE, from += LINE) {                               \
      __builtin_prefetch((const void *)((uintptr_t)halves + AHEAD));                               \
      convert(to, from, LINE);                                                                     \
    }                                                                                              \
    convert(to, from, count);                                                                      \
  }

DEFINE_CONVERSION(ops_widen_all_f16, f32, u16, widen_f16, from)
DEFINE_CONVERSION(ops_widen_all_bf16, f32, u16, widen_bf16, from)
DEFINE_CONVERSION(ops_narrow_all_f16, u16, f32, narrow_f16, to)
DEFINE_CONVERSION(ops_narrow_all_bf16, u16, f32, narrow_bf16, to)

#undef DEFINE_CONVERSION

#define OPS_T f16
#include "cpu/per_isa/converter.h"
#undef OPS_T

#define OPS_T bf16
#include "cpu/per_isa/converter.h"
#undef OPS_T

#endif
