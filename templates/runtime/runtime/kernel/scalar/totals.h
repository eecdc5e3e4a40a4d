/* Running sums whose error does not grow with the number of terms. Each struct is one array, so
 * that `= {0}` clears it without a warning in either language. */

/* A bare number where one will do, as compilers do not vectorise the copying of structs. */
#define OPS_DEFINE_PLAIN_TOTAL(T, Wide)                                                            \
  typedef Wide ops_total_##T;                                                                      \
  OPS_INLINE Wide ops_total_add_##T(Wide total, T term) { return total + (Wide)term; }             \
  OPS_INLINE Wide ops_total_merge_##T(Wide total, Wide other) { return total + other; }            \
  OPS_INLINE T ops_total_value_##T(Wide total) { return (T)total; }

OPS_DEFINE_PLAIN_TOTAL(i64, u64)
OPS_DEFINE_PLAIN_TOTAL(u64, u64)
OPS_DEFINE_PLAIN_TOTAL(f32, f64)

/* The plain sum, and what its roundings lost. */
typedef struct {
  f64 at[2];
} ops_total_f64;

OPS_INLINE ops_total_f64 ops_total_add_f64(ops_total_f64 total, f64 term) {
  f64 sum = total.at[0] + term, taken = sum - total.at[0];
  total.at[1] += (total.at[0] - (sum - taken)) + (term - taken);
  total.at[0] = sum;
  return total;
}

OPS_INLINE ops_total_f64 ops_total_merge_f64(ops_total_f64 total, ops_total_f64 other) {
  total.at[1] += other.at[1];
  return ops_total_add_f64(total, other.at[0]);
}

/* Once the sum is infinite, what it lost is NaN. */
OPS_INLINE f64 ops_total_value_f64(ops_total_f64 total) {
  return total.at[0] + (ops_isfinite_f64(total.at[1]) ? total.at[1] : 0);
}

#define OPS_DEFINE_COMPLEX_TOTAL(T, Part)                                                          \
  typedef struct {                                                                                 \
    ops_total_##Part at[2];                                                                        \
  } ops_total_##T;                                                                                 \
  OPS_INLINE ops_total_##T ops_total_add_##T(ops_total_##T total, T term) {                        \
    total.at[0] = ops_total_add_##Part(total.at[0], OPS_RE(term));                                 \
    total.at[1] = ops_total_add_##Part(total.at[1], OPS_IM(term));                                 \
    return total;                                                                                  \
  }                                                                                                \
  OPS_INLINE ops_total_##T ops_total_merge_##T(ops_total_##T total, ops_total_##T other) {         \
    total.at[0] = ops_total_merge_##Part(total.at[0], other.at[0]);                                \
    total.at[1] = ops_total_merge_##Part(total.at[1], other.at[1]);                                \
    return total;                                                                                  \
  }                                                                                                \
  OPS_INLINE T ops_total_value_##T(ops_total_##T total) {                                          \
    return OPS_MAKE_COMPLEX(T, ops_total_value_##Part(total.at[0]),                                \
                            ops_total_value_##Part(total.at[1]));                                  \
  }

OPS_DEFINE_COMPLEX_TOTAL(c64, f32)
OPS_DEFINE_COMPLEX_TOTAL(c128, f64)

#undef OPS_DEFINE_PLAIN_TOTAL
#undef OPS_DEFINE_COMPLEX_TOTAL
