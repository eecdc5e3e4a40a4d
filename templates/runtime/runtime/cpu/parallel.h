/* When work is worth sharing, in the units of ops_parallel's `cost`: about 40 picoseconds. */
#ifndef OPS_CPU_PARALLEL_H
#define OPS_CPU_PARALLEL_H

/* The least for each thread, when the threads are awake. */
#define OPS_WORK_PER_THREAD 65536.0

/* The least that repays waking them. */
#define OPS_WORK_TO_WAKE (32 * OPS_WORK_PER_THREAD)

/* Moving one byte to or from the L2 cache. */
#define OPS_WORK_PER_BYTE 0.25

#endif
