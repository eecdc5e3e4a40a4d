#define _GNU_SOURCE

#include "cpu/settings.h"

#include "cpu/routines.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

OPS_ISA_TABLE(routines, ops_routines, ops_routines);

static const char *const isa_names[OPS_ISA_COUNT + 1] = {"baseline", "avx2", "avx512", NULL};

static bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* x86-64-v3 and x86-64-v4, if the system also saves their registers. */
static ops_isa best_of_cpu(void) {
#ifdef __x86_64__
  unsigned a, b, c, d, basic, extended, saved;
  if (!__get_cpuid(1, &a, &b, &basic, &d) || !__get_cpuid(0x80000001, &a, &b, &extended, &d) ||
      !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has_all(basic, bit_OSXSAVE))
    return OPS_ISA_BASELINE;
  __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  if (!has_all(basic, bit_AVX | bit_FMA | bit_F16C | bit_MOVBE | bit_POPCNT | bit_SSE4_2) ||
      !has_all(b, bit_AVX2 | bit_BMI | bit_BMI2) || !has_all(extended, bit_LZCNT) ||
      !has_all(saved, 0x06))
    return OPS_ISA_BASELINE;
  unsigned avx512 = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL;
  return has_all(b, avx512) && has_all(saved, 0xe0) ? OPS_ISA_AVX512 : OPS_ISA_AVX2;
#else
  (void)has_all;
  return OPS_ISA_BASELINE;
#endif
}

static int choose_isa(void) {
  const char *cap = getenv(OPS_ISA_VARIABLE);
  int chosen = OPS_ISA_COUNT, best = (int)best_of_cpu();
  for (int isa = 0; isa <= best; isa++) {
    if (routines[isa])
      chosen = isa;
    if (cap && strcmp(cap, isa_names[isa]) == 0)
      break;
  }
  return chosen;
}

ops_isa ops_cpu_isa(void) {
  static atomic_int known = -1;
  int isa = atomic_load_explicit(&known, memory_order_relaxed);
  if (isa < 0)
    atomic_store(&known, isa = choose_isa());
  return (ops_isa)isa;
}

const char *ops_cpu_isa_name(void) { return isa_names[ops_cpu_isa()]; }

const ops_routines *ops_routines_for(ops_isa isa) { return routines[isa]; }

static long default_thread_count(void) {
  const char *text = getenv(OPS_THREADS_VARIABLE);
  long count = text ? strtol(text, NULL, 10) : 0;
  if (count > 0)
    return count;
#ifdef CPU_COUNT
  cpu_set_t allowed;
  if (sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
#endif
  return sysconf(_SC_NPROCESSORS_ONLN);
}

static atomic_int thread_count; /* 0 until it is first needed. */

static int within_limits(long count) {
  return count < 1 ? 1 : count > OPS_MAX_THREADS ? OPS_MAX_THREADS : (int)count;
}

void ops_set_num_threads(int count) {
  atomic_store(&thread_count, count > 0 ? within_limits(count) : 0);
}

int ops_get_num_threads(void) {
  int count = atomic_load_explicit(&thread_count, memory_order_relaxed);
  if (count)
    return count;
  int found = within_limits(default_thread_count());
  return atomic_compare_exchange_strong(&thread_count, &count, found) ? found : count;
}
