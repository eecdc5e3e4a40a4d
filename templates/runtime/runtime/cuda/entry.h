/* What the registry calls in the CUDA runtime. It is C, and needs no CUDA header. */
#ifndef OPS_CUDA_ENTRY_H
#define OPS_CUDA_ENTRY_H

#include "infer/signature.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ops_variants;

/* Infers, checks the call, and queues the variant that suits its dtypes on the stream. */
ops_status ops_cuda_run(const ops_signature *signature, const struct ops_variants *variants,
                        ops_call *call, void *stream);

#define OPS_DEFINE_CUDA_ENTRY(id)                                                                  \
  extern const struct ops_variants ops_##id##_variants;                                            \
  ops_status ops_##id##_cuda(ops_call *call, void *stream) {                                       \
    return ops_cuda_run(&ops_##id##_signature, &ops_##id##_variants, call, stream);                \
  }

#ifdef __cplusplus
}
#endif

#endif
