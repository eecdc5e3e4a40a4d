/* What the rest of the library, and its bindings, call in the CPU runtime. */
#ifndef OPS_CPU_HOST_H
#define OPS_CPU_HOST_H

#include "cpu/isa.h"
#include "infer/signature.h"
#include "ops_cpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The build names the environment variables, after the library. */
#ifndef OPS_THREADS_VARIABLE
#define OPS_THREADS_VARIABLE "OPS_NUM_THREADS"
#endif
#ifndef OPS_ISA_VARIABLE
#define OPS_ISA_VARIABLE "OPS_MAX_ISA"
#endif

struct ops_variants;

/* Infers, checks the call, and runs the variant that suits its dtypes and this CPU. */
ops_status ops_cpu_run(const ops_signature *signature, const struct ops_variants *const per_isa[],
                       ops_call *call);

#define OPS_DEFINE_CPU_ENTRY(id)                                                                   \
  extern const ops_signature ops_##id##_signature;                                                 \
  OPS_ISA_TABLE(ops_##id##_per_isa, struct ops_variants, ops_##id##_variants);                     \
  ops_status ops_##id##_cpu(ops_call *call) {                                                      \
    return ops_cpu_run(&ops_##id##_signature, ops_##id##_per_isa, call);                           \
  }

/* The instruction set in use, "baseline", "avx2" or "avx512": the best that both this CPU and this
 * build have, up to the one that OPS_ISA_VARIABLE names. NULL if there is none. */
const char *ops_cpu_isa_name(void);

/* GOMP_parallel, omp_get_thread_num and omp_get_max_threads, of a host's OpenMP. */
typedef struct ops_team {
  void (*parallel)(void (*work)(void *), void *job, unsigned threads, unsigned flags);
  int (*thread_number)(void);
  int (*max_threads)(void);
} ops_team;

/* This thread's kernels then run on that team and not on the pool, until it passes NULL. */
void ops_borrow_team(const ops_team *team);

/* A bounded cache of large buffers, which saves the page faults of fresh ones. A buffer is 64-byte
 * aligned and not cleared, or NULL if there is no such room. Give it back with the same size. */
void *ops_buffer_take(size_t size);
void ops_buffer_give(void *pointer, size_t size);
void ops_buffer_release_all(void);

#ifdef __cplusplus
}
#endif

#endif
