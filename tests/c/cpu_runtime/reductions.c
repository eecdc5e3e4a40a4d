/* The reductions of arrays, against plain loops. */
#include "checks.h"

static const int64_t lengths[] = {1,  2,  3,  4,   5,    7,    8,    10,   15,   16,   17,   31,
                                  32, 33, 65, 129, 1023, 1024, 1025, 2049, 4100, 9001, 20011};

#define SUM(T, unit)                                                                               \
  do {                                                                                             \
    T *values = malloc((size_t)n * sizeof(T)), expected = 0;                                       \
    for (int64_t i = 0; i < n; i++)                                                                \
      expected += values[i] = (T)(below(200) - 100) + (T)below(9) * (unit);                        \
    CHECK(ops_sum_of(T, values, n) == expected && ops_sum_of(T, values, 0) == 0);                  \
    free(values);                                                                                  \
  } while (0)

/* `special` goes to a random place, or nowhere. */
#define EXTREMES(T, ordinary, special)                                                             \
  do {                                                                                             \
    T *values = malloc((size_t)n * sizeof(T));                                                     \
    int64_t most = 0, least = 0, place = below(2 * n);                                             \
    for (int64_t i = 0; i < n; i++) {                                                              \
      values[i] = i == place || i == 2 * place ? (T)(special) : (T)(ordinary);                     \
      most = !isnan((f64)values[most]) && !(values[i] <= values[most]) ? i : most;                 \
      least = !isnan((f64)values[least]) && !(values[i] >= values[least]) ? i : least;             \
    }                                                                                              \
    CHECK(ops_argmax_of(T, values, n) == most && ops_argmin_of(T, values, n) == least);            \
    T top = ops_max_of(T, values, n), bottom = ops_min_of(T, values, n);                           \
    CHECK(isnan((f64)values[most]) ? isnan((f64)top) && isnan((f64)bottom)                         \
                                   : top == values[most] && bottom == values[least]);              \
    CHECK(ops_max_of(T, values, 0) == ops_lowest(T) &&                                             \
          ops_min_of(T, values, 0) == ops_highest(T));                                             \
    free(values);                                                                                  \
  } while (0)

static void check_length(int64_t n) {
  static const double specials[] = {NAN, -NAN, INFINITY, -INFINITY, 0.0, -0.0};
  int64_t offset = below(3) * 500;
  SUM(i64, INT64_MAX);
  SUM(u64, 1);
  SUM(f32, 1);
  SUM(f64, 1);
  SUM(c64, OPS_MAKE_COMPLEX(c64, 0, 1));
  SUM(c128, OPS_MAKE_COMPLEX(c128, 0, 1));
  EXTREMES(b8, offset > 0, offset == 0);
  EXTREMES(i8, below(200) - 100, INT8_MIN);
  EXTREMES(u16, below(60000), UINT16_MAX);
  EXTREMES(i32, below(1000) - offset, INT32_MAX);
  EXTREMES(u64, below(1000) - offset, 0);
  EXTREMES(f32, below(1000) - offset, specials[below(COUNT(specials))]);
  EXTREMES(f64, below(1000) - offset, specials[below(COUNT(specials))]);
}

static void check_long_sums(void) {
  enum { N = 3000000 };
  f32 *values = malloc((N + 1) * sizeof *values);
  f64 expected = 0;
  for (int i = 0; i < N; i++)
    expected += values[i] = 0.1f + (f32)below(1000) / 1e6f;
  f32 sum = ops_sum_of(f32, values, N);
  CHECK(fabs(sum - expected) < expected * 3e-7);
  memmove(values + 1, values, N * sizeof *values);
  CHECK(ops_sum_of(f32, values + 1, N) == sum);
  free(values);
}

static void check_reductions(void) {
  for (case_number = 0; case_number < case_count; case_number++)
    check_length(lengths[case_number % COUNT(lengths)]);
  check_long_sums();
}

const per_isa_checks OPS_PER_ISA(checks) = {check_reductions};
