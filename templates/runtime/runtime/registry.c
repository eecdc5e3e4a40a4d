/* Every op of the library. The build says which devices it has kernels for. */
#include "registry.h"

#include <string.h>

#ifdef OPS_WITH_CPU
#include "cpu/host.h"
#define CPU_1(function) function
#define DEFINE_1(id) OPS_DEFINE_CPU_ENTRY(id)
#else
#define CPU_1(function) NULL
#define DEFINE_1(id)
#endif
#define CPU_0(function) NULL
#define DEFINE_0(id)

#ifdef OPS_WITH_CUDA
#include "cuda/entry.h"
#define CUDA_1(function) function
#define DEFINE_CUDA_1(id) OPS_DEFINE_CUDA_ENTRY(id)
#else
#define CUDA_1(function) NULL
#define DEFINE_CUDA_1(id)
#endif
#define CUDA_0(function) NULL
#define DEFINE_CUDA_0(id)

/* A build of just some ops names a list of its own. */
#ifndef OPS_LIST
#define OPS_LIST "../ops.def"
#endif

/* An op may be named like one of the standard headers' macros. */
#undef bool
#undef complex
#undef false
#undef true

#define OPS_OP(id, name, has_kernel)                                                               \
  extern const ops_signature ops_##id##_signature;                                                 \
  ops_status ops_##id##_infer(ops_call *call);                                                     \
  DEFINE_##has_kernel(id) DEFINE_CUDA_##has_kernel(id)
#include OPS_LIST
#undef OPS_OP

typedef struct record {
  ops_entry entry;
  const ops_signature *signature;
} record;

/* Sorted by name. The last is there because C has no empty arrays. */
static const record records[] = {
#define OPS_OP(id, name, has_kernel)                                                               \
  {{name, ops_##id##_infer, CPU_##has_kernel(ops_##id##_cpu), CUDA_##has_kernel(ops_##id##_cuda)}, \
   &ops_##id##_signature},
#include OPS_LIST
#undef OPS_OP
    {{NULL, NULL, NULL, NULL}, NULL},
};

const ops_entry *ops_find(const char *name) {
  size_t low = 0, high = sizeof records / sizeof *records - 1;
  while (name && low < high) {
    size_t middle = low + (high - low) / 2;
    int order = strcmp(name, records[middle].entry.name);
    if (order == 0)
      return &records[middle].entry;
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return NULL;
}

const ops_signature *ops_signature_of(const ops_entry *entry) {
  return ((const record *)entry)->signature;
}
