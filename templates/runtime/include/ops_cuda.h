/* What a C caller of the CUDA kernels may need, beyond ops_api.h. */
#ifndef OPS_CUDA_H
#define OPS_CUDA_H

#include "ops_api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Waits for the stream, and gives the status and message that the call's `status_word` holds. */
ops_status ops_cuda_status(ops_call *call, void *stream);

#ifdef __cplusplus
}
#endif

#endif
