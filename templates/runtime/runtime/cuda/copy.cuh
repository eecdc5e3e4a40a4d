/* Reads and copies device tensors of any type, layout and alignment. */
#ifndef OPS_CUDA_COPY_CUH
#define OPS_CUDA_COPY_CUH

#include "cuda/state.cuh"

/* The views have one shape. They have one type, or are f32 and a half. */
ops_status ops_copy(ops_kernel *kernel, const ops_view &to, const ops_view &from);

template <class T> static __device__ T ops_load_anywhere(const void *data, i64 offset) {
  const T *address = (const T *)data + offset;
  if ((uintptr_t)data % alignof(T) == 0)
    return *address;
  /* Volatile, or the compiler might take the alignment from the type. */
  char bytes[sizeof(T)];
  for (size_t at = 0; at < sizeof(T); at++)
    bytes[at] = ((const volatile char *)data)[offset * (i64)sizeof(T) + (i64)at];
  T value;
  memcpy((void *)&value, bytes, sizeof value);
  return value;
}

#endif
