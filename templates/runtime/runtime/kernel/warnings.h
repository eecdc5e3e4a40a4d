/* The warnings that generated kernels are spared. Include it last, so that the runtime is not. */
#ifndef OPS_KERNEL_WARNINGS_H
#define OPS_KERNEL_WARNINGS_H

/* One body serves every dtype, so a test may be idle in some; and it says what the spec says. */
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#endif
