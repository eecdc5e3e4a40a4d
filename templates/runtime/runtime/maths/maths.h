/* Elementary functions. */
#ifndef OPS_MATHS_H
#define OPS_MATHS_H
#include <math.h>
#include <stdbool.h>
static inline float ops_exp_f32(float x) { return expf(x); }
static inline float ops_expm1_f32(float x) { return expm1f(x); }
static inline float ops_log_f32(float x) { return logf(x); }
static inline float ops_log1p_f32(float x) { return log1pf(x); }
static inline float ops_log2_f32(float x) { return log2f(x); }
static inline float ops_log10_f32(float x) { return log10f(x); }
static inline float ops_tanh_f32(float x) { return tanhf(x); }
static inline float ops_erf_f32(float x) { return erff(x); }
static inline float ops_sinh_f32(float x) { return sinhf(x); }
static inline float ops_cosh_f32(float x) { return coshf(x); }
static inline float ops_arctan_f32(float x) { return atanf(x); }
static inline float ops_arcsin_f32(float x) { return asinf(x); }
static inline float ops_arccos_f32(float x) { return acosf(x); }
static inline float ops_arcsinh_f32(float x) { return asinhf(x); }
static inline float ops_arccosh_f32(float x) { return acoshf(x); }
static inline float ops_arctanh_f32(float x) { return atanhf(x); }
static inline float ops_arctan2_f32(float x, float y) { return atan2f(x, y); }
static inline float ops_hypot_f32(float x, float y) { return hypotf(x, y); }
static inline float ops_sin_f32(float x) { return sinf(x); }
static inline float ops_sin_fast_f32(float x) { return sinf(x); }
static inline bool ops_sin_is_easy_f32(float x) { return !isnan(x); }
static inline float ops_cos_f32(float x) { return cosf(x); }
static inline float ops_cos_fast_f32(float x) { return cosf(x); }
static inline bool ops_cos_is_easy_f32(float x) { return !isnan(x); }
static inline float ops_tan_f32(float x) { return tanf(x); }
static inline float ops_tan_fast_f32(float x) { return tanf(x); }
static inline bool ops_tan_is_easy_f32(float x) { return !isnan(x); }
static inline float ops_power_f32(float x, float y) { return powf(x, y); }
static inline float ops_power_fast_f32(float x, float y) { return powf(x, y); }
static inline bool ops_power_is_easy_f32(float x, float y) { return !isnan(x + y); }
static inline float ops_fmod_f32(float x, float y) { return fmodf(x, y); }
static inline float ops_fmod_fast_f32(float x, float y) { return fmodf(x, y); }
static inline bool ops_fmod_is_easy_f32(float x, float y) { return !isnan(x + y); }
static inline float ops_sigmoid_f32(float x) {
  float e = expf(-fabsf(x));
  return (x < 0 ? e : 1) / (1 + e);
}
static inline double ops_exp_f64(double x) { return exp(x); }
static inline double ops_expm1_f64(double x) { return expm1(x); }
static inline double ops_log_f64(double x) { return log(x); }
static inline double ops_log1p_f64(double x) { return log1p(x); }
static inline double ops_log2_f64(double x) { return log2(x); }
static inline double ops_log10_f64(double x) { return log10(x); }
static inline double ops_tanh_f64(double x) { return tanh(x); }
static inline double ops_erf_f64(double x) { return erf(x); }
static inline double ops_sinh_f64(double x) { return sinh(x); }
static inline double ops_cosh_f64(double x) { return cosh(x); }
static inline double ops_arctan_f64(double x) { return atan(x); }
static inline double ops_arcsin_f64(double x) { return asin(x); }
static inline double ops_arccos_f64(double x) { return acos(x); }
static inline double ops_arcsinh_f64(double x) { return asinh(x); }
static inline double ops_arccosh_f64(double x) { return acosh(x); }
static inline double ops_arctanh_f64(double x) { return atanh(x); }
static inline double ops_arctan2_f64(double x, double y) { return atan2(x, y); }
static inline double ops_hypot_f64(double x, double y) { return hypot(x, y); }
static inline double ops_sin_f64(double x) { return sin(x); }
static inline double ops_sin_fast_f64(double x) { return sin(x); }
static inline bool ops_sin_is_easy_f64(double x) { return !isnan(x); }
static inline double ops_cos_f64(double x) { return cos(x); }
static inline double ops_cos_fast_f64(double x) { return cos(x); }
static inline bool ops_cos_is_easy_f64(double x) { return !isnan(x); }
static inline double ops_tan_f64(double x) { return tan(x); }
static inline double ops_tan_fast_f64(double x) { return tan(x); }
static inline bool ops_tan_is_easy_f64(double x) { return !isnan(x); }
static inline double ops_power_f64(double x, double y) { return pow(x, y); }
static inline double ops_power_fast_f64(double x, double y) { return pow(x, y); }
static inline bool ops_power_is_easy_f64(double x, double y) { return !isnan(x + y); }
static inline double ops_fmod_f64(double x, double y) { return fmod(x, y); }
static inline double ops_fmod_fast_f64(double x, double y) { return fmod(x, y); }
static inline bool ops_fmod_is_easy_f64(double x, double y) { return !isnan(x + y); }
static inline double ops_sigmoid_f64(double x) {
  double e = exp(-fabs(x));
  return (x < 0 ? e : 1) / (1 + e);
}
#endif
