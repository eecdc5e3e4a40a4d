#include "cuda/copy.cuh"

#include "cuda/grid.cuh"
#include "cuda/sweep.cuh"

template <class T> static __device__ void store_anywhere(void *data, i64 offset, T value) {
  if ((uintptr_t)data % alignof(T) == 0) {
    ((T *)data)[offset] = value;
    return;
  }
  char bytes[sizeof(T)];
  memcpy(bytes, &value, sizeof value);
  for (size_t at = 0; at < sizeof(T); at++)
    ((volatile char *)data)[offset * (i64)sizeof(T) + (i64)at] = bytes[at];
}

template <class To, class From, To (*convert)(From)>
static ops_status copy_as(ops_kernel *kernel, const ops_view &to, const ops_view &from) {
  const ops_axes<2> elements = ops_sweep_of(-1, 0, from, to).elements;
  void *target = to.data;
  const void *source = from.data;
  const auto step = [=] __device__(ops_team &, i64 element) {
    const ops_offsets<2> at = elements.locate(element);
    store_anywhere(target, at.of[1], convert(ops_load_anywhere<From>(source, at.of[0])));
  };
  return ops_spawn(kernel, ops_grid_for(to.size, 1, 0), step);
}

#define COPY_AS(To, From) copy_as<To, From, ops_cast_##To##_##From>(kernel, to, from)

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
