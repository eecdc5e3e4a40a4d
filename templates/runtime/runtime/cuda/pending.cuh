/* Checks `sorted` and `index_into` on the device. Kernels rely on them for memory safety. */
#ifndef OPS_CUDA_PENDING_CUH
#define OPS_CUDA_PENDING_CUH

#include "cuda/state.cuh"

/* Queues the checks that the frame could not make. If one fails, later launches do nothing. */
ops_status ops_check_pending(ops_kernel *kernel);

/* Writes the message for a fault that one of them recorded, and returns its status. */
ops_status ops_report_finding(ops_frame *frame, const ops_fault &fault);

#endif
