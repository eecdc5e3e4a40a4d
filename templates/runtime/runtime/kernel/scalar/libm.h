/* For C++, the functions of maths/ for OPS_T, from CUDA's library or the host's. None is hard. */

#define OPS_DEFINE_UNARY(name, theirs)                                                             \
  OPS_INLINE OPS_T OPS_FN(name)(OPS_T x) { return OPS_LIBM(theirs)(x); }
#define OPS_DEFINE_BINARY(name, theirs)                                                            \
  OPS_INLINE OPS_T OPS_FN(name)(OPS_T x, OPS_T y) { return OPS_LIBM(theirs)(x, y); }
#define OPS_DEFINE_UNARY_FORMS(name, theirs)                                                       \
  OPS_DEFINE_UNARY(name, theirs)                                                                   \
  OPS_DEFINE_UNARY(name##_fast, theirs)                                                            \
  OPS_INLINE bool OPS_FN(name##_is_easy)(OPS_T) { return true; }
#define OPS_DEFINE_BINARY_FORMS(name, theirs)                                                      \
  OPS_DEFINE_BINARY(name, theirs)                                                                  \
  OPS_DEFINE_BINARY(name##_fast, theirs)                                                           \
  OPS_INLINE bool OPS_FN(name##_is_easy)(OPS_T, OPS_T) { return true; }

OPS_DEFINE_UNARY(exp, exp)
OPS_DEFINE_UNARY(exp_nonpositive, exp)
OPS_DEFINE_UNARY(expm1, expm1)
OPS_DEFINE_UNARY(log, log)
OPS_DEFINE_UNARY(log1p, log1p)
OPS_DEFINE_UNARY(log2, log2)
OPS_DEFINE_UNARY(log10, log10)
OPS_DEFINE_UNARY(erf, erf)
OPS_DEFINE_UNARY(sinh, sinh)
OPS_DEFINE_UNARY(cosh, cosh)
OPS_DEFINE_UNARY(tanh, tanh)
OPS_DEFINE_UNARY(arcsin, asin)
OPS_DEFINE_UNARY(arccos, acos)
OPS_DEFINE_UNARY(arctan, atan)
OPS_DEFINE_UNARY(arcsinh, asinh)
OPS_DEFINE_UNARY(arccosh, acosh)
OPS_DEFINE_UNARY(arctanh, atanh)
OPS_DEFINE_BINARY(arctan2, atan2)
OPS_DEFINE_BINARY(hypot, hypot)
OPS_DEFINE_UNARY_FORMS(sin, sin)
OPS_DEFINE_UNARY_FORMS(cos, cos)
OPS_DEFINE_UNARY_FORMS(tan, tan)
OPS_DEFINE_BINARY_FORMS(power, pow)
OPS_DEFINE_BINARY_FORMS(fmod, fmod)

OPS_INLINE OPS_T OPS_FN(sigmoid)(OPS_T x) {
  OPS_T e = OPS_FN(exp)(-OPS_LIBM(fabs)(x));
  return (x < 0 ? e : 1) / (1 + e);
}

#undef OPS_DEFINE_UNARY
#undef OPS_DEFINE_BINARY
#undef OPS_DEFINE_UNARY_FORMS
#undef OPS_DEFINE_BINARY_FORMS
