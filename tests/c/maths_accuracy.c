/* Measures the runtime's maths against long double libm, for floats that are -DBITS wide.
 *
 * Usage: maths_accuracy SAMPLES. Prints a line of JSON for each function.
 */
#include "maths/maths.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#if BITS == 32
typedef float real;
typedef uint32_t word;
#define OPS(name) ops_##name##_f32
#define LIMIT(name) FLT_##name
#else
typedef double real;
typedef uint64_t word;
#define OPS(name) ops_##name##_f64
#define LIMIT(name) DBL_##name
#endif

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* ---- The functions under test, each in a vector loop, as a scalar, and from libm. ---- */

typedef struct {
  const char *name;
  int line; /* Where the compiler reports the vector loop. */
  int (*loop)(int n, const real *xs, const real *ys, real *out);
  real (*scalar)(real x, real y);
  bool (*is_easy)(real x, real y);
  long double (*reference)(long double x, long double y);
} function;

#define FUNCTION(name, fast, is_easy, exact, reference)                                            \
  static int name##_loop(int n, const real *xs, const real *ys, real *out) {                       \
    int redo = 0;                                                                                  \
    _Pragma("omp simd reduction(|:redo)") for (int i = 0; i < n; i++) {                            \
      real x = xs[i], y = ys[i];                                                                   \
      (void)y;                                                                                     \
      redo |= !(is_easy);                                                                          \
      out[i] = fast;                                                                               \
    }                                                                                              \
    return redo;                                                                                   \
  }                                                                                                \
  static real name##_scalar(real x, real y) { return (void)y, exact; }                             \
  static bool name##_is_easy(real x, real y) { return (void)x, (void)y, is_easy; }                 \
  static long double name##_reference(long double x, long double y) { return (void)y, reference; } \
  static const function name##_function = {#name,         __LINE__,       name##_loop,             \
                                           name##_scalar, name##_is_easy, name##_reference}

#define TOTAL(name, args, reference) FUNCTION(name, OPS(name) args, true, OPS(name) args, reference)
#define PARTIAL(name, args, reference)                                                             \
  FUNCTION(name, OPS(name##_fast) args, OPS(name##_is_easy) args, OPS(name) args, reference)

TOTAL(exp, (x), expl(x));
TOTAL(exp_nonpositive, (x > 0 ? -x : x), expl(-fabsl(x)));
TOTAL(expm1, (x), expm1l(x));
TOTAL(sigmoid, (x), 1 / (1 + expl(-x)));
TOTAL(log, (x), logl(x));
TOTAL(log2, (x), log2l(x));
TOTAL(log10, (x), log10l(x));
TOTAL(log1p, (x), log1pl(x));
TOTAL(erf, (x), erfl(x));
TOTAL(sinh, (x), sinhl(x));
TOTAL(cosh, (x), coshl(x));
TOTAL(tanh, (x), tanhl(x));
TOTAL(arcsinh, (x), asinhl(x));
TOTAL(arccosh, (x), acoshl(x));
TOTAL(arctanh, (x), atanhl(x));
TOTAL(arcsin, (x), asinl(x));
TOTAL(arccos, (x), acosl(x));
TOTAL(arctan, (x), atanl(x));
TOTAL(arctan2, (x, y), atan2l(x, y));
TOTAL(hypot, (x, y), hypotl(x, y));
PARTIAL(sin, (x), sinl(x));
PARTIAL(cos, (x), cosl(x));
PARTIAL(tan, (x), tanl(x));
PARTIAL(power, (x, y), powl(x, y));
PARTIAL(fmod, (x, y), fmodl(x, y));

static const function *const functions[] = {
    &exp_function,     &exp_nonpositive_function,
    &expm1_function,   &sigmoid_function,
    &log_function,     &log2_function,
    &log10_function,   &log1p_function,
    &erf_function,     &sinh_function,
    &cosh_function,    &tanh_function,
    &arcsinh_function, &arccosh_function,
    &arctanh_function, &arcsin_function,
    &arccos_function,  &arctan_function,
    &arctan2_function, &hypot_function,
    &sin_function,     &cos_function,
    &tan_function,     &power_function,
    &fmod_function,
};

/* ---- Arguments. ---- */

static word word_of(real x) { return OPS(word_of)(x); }

static uint64_t random_bits(void) {
  static uint64_t state = 1;
  state ^= state << 13;
  state ^= state >> 7;
  return state ^= state << 17;
}

static int random_below(int n) { return (int)((random_bits() >> 11) % (uint64_t)n); }
static long double random_unit(void) { return (long double)(int64_t)random_bits() * 0x1p-63L; }
static real nudged(long double x) {
  return OPS(real_of)(word_of((real)x) + (word)random_below(9) - 4);
}

static real random_x(void) {
  const long double half_pi = 1.57079632679489661923132169163975144L;
  switch (random_below(10)) {
  case 0:
  case 1:
    return OPS(real_of)((word)random_bits());
  case 2: /* Subnormal. */
    return (real)ldexpl(random_unit(), LIMIT(MIN_EXP) - random_below(LIMIT(MANT_DIG)));
  case 3: /* Where exponentials overflow and underflow. */
    return (real)(random_unit() * LIMIT(MAX_EXP));
  case 4: /* Near 1 and -1. */
    return (real)(ldexpl(random_unit(), -random_below(LIMIT(MANT_DIG))) + 2 * random_below(2) - 1);
  case 5:
    return nudged(half_pi * random_below(1 << random_below(21)));
  case 6:
    return (real)ldexpl(random_unit(), random_below(130) - 65);
  default:
    return (real)ldexpl(random_unit(), random_below(5));
  }
}

static real random_y(real x) {
  switch (random_below(5)) {
  case 0: /* x^y is anywhere from underflow to overflow. */
    return (real)(random_unit() * 1.2L * LIMIT(MAX_EXP) / log2l(fabsl(x)));
  case 1: /* x / y is nearly an integer. */
    return nudged(x / roundl(ldexpl(random_unit(), random_below(LIMIT(MANT_DIG) + 4))));
  case 2:
    return (real)(x * random_unit() * 3);
  case 3:
    return (real)roundl(ldexpl(random_unit(), random_below(LIMIT(MANT_DIG) + 4)));
  default:
    return random_x();
  }
}

static const real specials[] = {
    0,  LIMIT(TRUE_MIN),        LIMIT(MIN),     LIMIT(EPSILON), 0.5,      1,  2, 3,
    10, 1 / LIMIT(EPSILON) + 1, LIMIT(MAX) / 2, LIMIT(MAX),     INFINITY, NAN};

static real special(int i) { return i % 2 ? -specials[i / 2] : specials[i / 2]; }

/* Widening quiets a NaN, so the reference could never see a signalling one. */
static real quiet(real x) { return isnan(x) ? (real)NAN : x; }

/* Every pair of special values, then random ones. */
static void fill(int n, real *xs, real *ys) {
  const int side = 2 * COUNT(specials);
  for (int i = 0; i < n; i++) {
    xs[i] = i < side * side ? special(i / side) : quiet(random_x());
    ys[i] = i < side * side ? special(i % side) : quiet(random_y(xs[i]));
  }
}

/* ---- Measurements. ---- */

static bool is_same(real a, real b) { return word_of(a) == word_of(b) || (isnan(a) && isnan(b)); }

/* Infinity counts as the value after the largest. A wrong sign or NaN is a huge error. */
static double ulps(real got, long double want) {
  const double huge = 1e30;
  if (isnan(got) || isnan(want))
    return isnan(got) && isnan(want) ? 0 : huge;
  if (!signbit(got) != !signbit(want) || (want == 0 && got != 0))
    return huge;
  const long double overflow = (long double)LIMIT(MAX) / (1 - LIMIT(EPSILON) / 2);
  long double a = fminl(fabsl(got), overflow), b = fminl(fabsl(want), overflow);
  int exponent = ilogbl(fminl(fmaxl(b, LIMIT(MIN)), LIMIT(MAX)));
  return (double)fminl(ldexpl(fabsl(a - b), LIMIT(MANT_DIG) - 1 - exponent), huge);
}

/* Results such as 3^2, log10(1000) and cos(0), which would surprise by being 1 ULP off. */
static int count_inexact(const function *f) {
  int inexact = 0;
  for (int x = -1000; x <= 1000; x++)
    for (int y = -2; y <= (f == &power_function ? 30 : -2); y++) {
      long double want = f->reference(x, y);
      bool is_whole = fabsl(want) <= 1 / LIMIT(EPSILON) && want == floorl(want);
      inexact += is_whole && f->scalar((real)x, (real)y) != want;
    }
  return inexact;
}

static void measure(const function *f, int n, const real *xs, const real *ys, real *out) {
  enum { BLOCK = 67 }; /* Whole vectors and a remainder. */
  double worst = 0;
  int worst_at = 0, mismatches = 0, easy = 0;
  for (int start = 0; start < n; start += BLOCK) {
    int size = n - start < BLOCK ? n - start : BLOCK;
    bool redo = f->loop(size, xs + start, ys + start, out + start), any_hard = false;
    for (int i = start; i < start + size; i++) {
      real got = f->scalar(xs[i], ys[i]);
      bool is_easy = f->is_easy(xs[i], ys[i]);
      easy += is_easy;
      any_hard |= !is_easy;
      mismatches += is_easy && !is_same(got, out[i]);
      double error = ulps(got, f->reference(xs[i], ys[i]));
      if (error > worst)
        worst = error, worst_at = i;
    }
    mismatches += redo != any_hard;
  }
  printf("{\"name\": \"%s\", \"line\": %d, \"ulps\": %g, \"at\": \"%a, %a\", \"mismatches\": %d, "
         "\"easy\": %g, \"inexact\": %d}\n",
         f->name, f->line, worst, (double)xs[worst_at], (double)ys[worst_at], mismatches,
         (double)easy / n, count_inexact(f));
}

int main(int argc, char **argv) {
  int n = argc == 2 ? atoi(argv[1]) : 0;
  real *arrays = n > 0 ? malloc(3 * (size_t)n * sizeof(real)) : NULL;
  if (!arrays) {
    fprintf(stderr, "usage: %s SAMPLES\n", argv[0]);
    return 2;
  }
  real *xs = arrays, *ys = xs + n, *out = ys + n;
  fill(n, xs, ys);
  for (int i = 0; i < COUNT(functions); i++)
    measure(functions[i], n, xs, ys, out);
  free(arrays);
  return 0;
}
