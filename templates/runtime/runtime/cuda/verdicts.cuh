/* Remembers the shapes and attrs for which a kernel has passed its checks. A check that reads no
 * data passes again for those, so the call need not wait for it. */
#ifndef OPS_CUDA_VERDICTS_CUH
#define OPS_CUDA_VERDICTS_CUH

#include "kernel/launch.h"

bool ops_has_passed(const ops_launch &launch);
void ops_remember_pass(const ops_launch &launch);

#endif
