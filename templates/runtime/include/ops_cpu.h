/* How a host sets up the CPU kernels. */
#ifndef OPS_CPU_SETTINGS_API_H
#define OPS_CPU_SETTINGS_API_H

#ifdef __cplusplus
extern "C" {
#endif

/* The most threads that one call uses, the caller's included. A count below 1 restores the default:
 * <LIBRARY>_NUM_THREADS, or else the number of CPUs that the process may use. */
#define OPS_MAX_THREADS 256
void ops_set_num_threads(int count);
int ops_get_num_threads(void);

/* Has kernels use the host's threads, in place of the library's own; NULL restores those. Call it
 * while no kernel runs.
 *
 * `share` calls `work(job, seat)` at least once, at most once for each seat below `threads`, and
 * returns when all those calls have. Any one call can finish the job, so busy threads may stay
 * away.
 */
typedef void (*ops_share_work)(void *pool, int threads, void (*work)(void *job, int seat),
                               void *job);
void ops_use_thread_pool(ops_share_work share, void *pool);

/* cblas_sgemm and cblas_dgemm, of a BLAS that is thread-safe and itself uses one thread. */
typedef struct ops_blas {
  void (*sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int, float,
                float *, int);
  void (*dgemm)(int, int, int, int, int, int, double, const double *, int, const double *, int,
                double, double *, int);
} ops_blas;

/* Call it before any kernel. `open` runs once, at the first large sum of products; without it, or
 * if it gives NULLs, the runtime's own loops do the work. */
void ops_offer_blas(ops_blas (*open)(void));

#ifdef __cplusplus
}
#endif

#endif
