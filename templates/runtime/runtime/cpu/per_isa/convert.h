/* Arrays of halves to and from f32. */
#ifndef OPS_CONVERT_H
#define OPS_CONVERT_H

#include "cpu/routines.h"

#ifdef __F16C__
#include <immintrin.h>
#endif

static void widen_f16(f32 *restrict to, const u16 *restrict from, int64_t count) {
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
  for (; i < count; i++)
    to[i] = ops_widen_f16(from[i]);
#endif
}

static void narrow_f16(u16 *restrict to, const f32 *restrict from, int64_t count) {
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
  for (; i < count; i++)
    to[i] = ops_narrow_f16(from[i]);
#endif
}

static void widen_bf16(f32 *restrict to, const u16 *restrict from, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    to[i] = ops_widen_bf16(from[i]);
}

static void narrow_bf16(u16 *restrict to, const f32 *restrict from, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    to[i] = ops_narrow_bf16(from[i]);
}

static const ops_converter converter_f16 = {widen_f16, narrow_f16};
static const ops_converter converter_bf16 = {widen_bf16, narrow_bf16};

#endif
