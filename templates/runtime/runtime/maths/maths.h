/* Elementary functions as branch-free scalar code, so that loops which call them vectorise.
 *
 * ops_NAME_f32 and ops_NAME_f64 are within 4 ULP everywhere; ops_fmod_* is exact. They need
 * -ffp-contract=off, and vectorise given -fno-trapping-math -fno-math-errno.
 *
 * sin, cos, tan, power and fmod fall back on libm for hard arguments, which no loop vectorises.
 * Each also has ops_NAME_fast_*, which gives the same bits wherever ops_NAME_is_easy_* holds and
 * harmless garbage elsewhere; both vectorise.
 */
#ifndef OPS_MATHS_H
#define OPS_MATHS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define OPS_BITS 32
#include "families.h"
#undef OPS_BITS

#define OPS_BITS 64
#include "families.h"
#undef OPS_BITS

#endif
