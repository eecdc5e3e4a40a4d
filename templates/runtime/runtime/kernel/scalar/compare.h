/* Comparisons of any two summing types. Every other type widens to one of them without loss, and
 * compilers narrow the comparison again. */

#define OPS_DEFINE_COMPARISONS(A, B, less, equal)                                                  \
  OPS_INLINE bool ops_less_##A##_##B(A a, B b) { return less; }                                    \
  OPS_INLINE bool ops_equal_##A##_##B(A a, B b) { return equal; }

#define OPS_COMPLEX_LESS                                                                           \
  (OPS_RE(a) < OPS_RE(b)) | ((OPS_RE(a) == OPS_RE(b)) & (OPS_IM(a) < OPS_IM(b)))

OPS_DEFINE_COMPARISONS(i64, i64, a < b, a == b)
OPS_DEFINE_COMPARISONS(u64, u64, a < b, a == b)
OPS_DEFINE_COMPARISONS(f32, f32, a < b, a == b)
OPS_DEFINE_COMPARISONS(f64, f64, a < b, a == b)
OPS_DEFINE_COMPARISONS(c64, c64, OPS_COMPLEX_LESS, a == b)
OPS_DEFINE_COMPARISONS(c128, c128, OPS_COMPLEX_LESS, a == b)
OPS_DEFINE_COMPARISONS(i64, u64, (a < 0) | ((u64)a < b), (a >= 0) & ((u64)a == b))
OPS_DEFINE_COMPARISONS(u64, i64, (b >= 0) & (a < (u64)b), (b >= 0) & (a == (u64)b))

#define OPS_PROMOTED(name, A, B, Both)                                                             \
  name##Both##_##Both(ops_cast_##Both##_##A(a), ops_cast_##Both##_##B(b))
#define OPS_DEFINE_ONE_WAY(A, B, Both)                                                             \
  OPS_DEFINE_COMPARISONS(A, B, OPS_PROMOTED(ops_less_, A, B, Both),                                \
                         OPS_PROMOTED(ops_equal_, A, B, Both))
#define OPS_DEFINE_MIXED(A, B, Both) OPS_DEFINE_ONE_WAY(A, B, Both) OPS_DEFINE_ONE_WAY(B, A, Both)

OPS_DEFINE_MIXED(i64, f32, f32)
OPS_DEFINE_MIXED(u64, f32, f32)
OPS_DEFINE_MIXED(i64, f64, f64)
OPS_DEFINE_MIXED(u64, f64, f64)
OPS_DEFINE_MIXED(f32, f64, f64)
OPS_DEFINE_MIXED(i64, c64, c64)
OPS_DEFINE_MIXED(u64, c64, c64)
OPS_DEFINE_MIXED(f32, c64, c64)
OPS_DEFINE_MIXED(f64, c64, c128)
OPS_DEFINE_MIXED(i64, c128, c128)
OPS_DEFINE_MIXED(u64, c128, c128)
OPS_DEFINE_MIXED(f32, c128, c128)
OPS_DEFINE_MIXED(f64, c128, c128)
OPS_DEFINE_MIXED(c64, c128, c128)

#undef OPS_DEFINE_COMPARISONS
#undef OPS_COMPLEX_LESS
#undef OPS_PROMOTED
#undef OPS_DEFINE_ONE_WAY
#undef OPS_DEFINE_MIXED
