#include "cuda/copy.cuh"

#include "cuda/map.cuh"

namespace {

template <class T> __device__ void store_anywhere(void *data, i64 offset, T value) {
  char bytes[sizeof(T)];
  memcpy(bytes, &value, sizeof value);
  for (size_t at = 0; at < sizeof(T); at++)
    ((volatile char *)data)[offset * (i64)sizeof(T) + (i64)at] = bytes[at];
}

template <ops_type To, ops_type From, auto convert> struct copy_step {
  using to_type = typename ops_traits<To>::stored;
  using from_type = typename ops_traits<From>::stored;
  ops_axes<2> elements;
  void *to;
  const void *from;

  __device__ void operator()(ops_team &, i64 element) const {
    const ops_offsets<2> at = elements.locate(element);
    store_anywhere(to, at.of[1], convert(ops_load_anywhere<from_type>(from, at.of[0])));
  }

  struct formula {
    __device__ void operator()(ops_team &, from_type item, to_type &copy) const {
      copy = convert(item);
    }
  };

  static ops_status run(ops_kernel *kernel, const ops_view &to, const ops_view &from) {
    if ((uintptr_t)to.data % alignof(to_type) || (uintptr_t)from.data % alignof(from_type))
      return ops_spawn(kernel, ops_grid_for(to.size),
                       copy_step{ops_sweep_of(-1, 0, from, to).elements, to.data, from.data});
    return ops_map(kernel, false, formula(), ops_operand<From, OPS_USE_READ>{{}, from},
                   ops_operand<To, OPS_USE_WRITE>{{}, to});
  }
};

} // namespace

#define COPY_AS(To, From)                                                                          \
  copy_step<OPS_TYPE_##To, OPS_TYPE_##From, ops_cast_##To##_##From>::run(kernel, to, from)

ops_status ops_copy(ops_kernel *kernel, const ops_view &to, const ops_view &from) {
  if (to.type != from.type && to.type == OPS_TYPE_f32)
    return from.type == OPS_TYPE_f16 ? COPY_AS(f32, f16) : COPY_AS(f32, bf16);
  if (to.type != from.type)
    return to.type == OPS_TYPE_f16 ? COPY_AS(f16, f32) : COPY_AS(bf16, f32);
  switch (ops_size_of(to.type)) {
  case 1:
    return COPY_AS(u8, u8);
  case 2:
    return COPY_AS(u16, u16);
  case 4:
    return COPY_AS(u32, u32);
  case 8:
    return COPY_AS(u64, u64);
  default:
    return COPY_AS(c128, c128);
  }
}
