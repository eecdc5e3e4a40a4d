/* What templates need to know of a dtype. C++ types will not do, as f16 and u16 are the same. */
#ifndef OPS_CUDA_TRAITS_CUH
#define OPS_CUDA_TRAITS_CUH

#include "kernel/kernel.h"

#include <type_traits>

#define OPS_FOR_EACH_TYPE(X)                                                                       \
  X(b8)                                                                                            \
  X(i8) X(i16) X(i32) X(i64) X(u8) X(u16) X(u32) X(u64) X(f16) X(bf16) X(f32) X(f64) X(c64) X(c128)

template <ops_type Type> struct ops_traits;

#define OPS_DEFINE_TRAITS(T)                                                                       \
  template <> struct ops_traits<OPS_TYPE(T)> {                                                     \
    using stored = T;                                                                              \
    using sum = OPS_SUM(T);                                                                        \
    using total = ops_total(OPS_SUM(T));                                                           \
    static constexpr ops_type summing = OPS_TYPE(OPS_SUM(T));                                      \
    static __device__ sum widen(T item) { return ops_cast(OPS_SUM(T), T, item); }                  \
    static __device__ T narrow(sum item) { return ops_cast(T, OPS_SUM(T), item); }                 \
    static __device__ total add(total so_far, sum term) {                                          \
      return ops_total_add(OPS_SUM(T), so_far, term);                                              \
    }                                                                                              \
    static __device__ sum value(total so_far) { return ops_total_value(OPS_SUM(T), so_far); }      \
  };
OPS_FOR_EACH_TYPE(OPS_DEFINE_TRAITS)
#undef OPS_DEFINE_TRAITS

/* Calls `use.operator()<type>()`. */
template <class Use> ops_status ops_with_type(ops_type type, const Use &use) {
  switch (type) {
#define OPS_CASE(T)                                                                                \
  case OPS_TYPE(T):                                                                                \
    return use.template operator()<OPS_TYPE(T)>();
    OPS_FOR_EACH_TYPE(OPS_CASE)
#undef OPS_CASE
  default:
    return OPS_TYPE_ERROR;
  }
}

/* Device code has no -fwrapv, so integers that may overflow are added and multiplied unsigned. */
template <class T>
using ops_ring_of =
    std::conditional_t<std::is_integral_v<T>, std::conditional_t<sizeof(T) == 8, u64, u32>, T>;
#define ops_ring(T, ...) ((ops_ring_of<T>)(__VA_ARGS__))

template <class T> OPS_INLINE T ops_plus(T a, T b) { return (T)(ops_ring(T, a) + b); }
template <class T> OPS_INLINE T ops_times(T a, T b) { return (T)(ops_ring(T, a) * b); }

#endif
