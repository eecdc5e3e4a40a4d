/* A caller never waits for a helper to arrive, only for one to finish what it took. So a busy
 * machine costs little, and a pool with no threads, as after a fork, still works. */
#define _GNU_SOURCE

#include "cpu/pool.h"

#include "cpu/host.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#define SPIN_NANOSECONDS 200000
#define STACK_BYTES ((size_t)4 << 20)

/* The gate holds the helpers inside, the seats on offer (0 once it is shut), and the job's number.
 */
#define ONE_INSIDE ((uint64_t)1)
#define ONE_SEAT ((uint64_t)1 << 16)
#define ONE_JOB ((uint64_t)1 << 32)
static int inside(uint64_t gate) { return (int)(gate % ONE_SEAT); }
static int seats(uint64_t gate) { return (int)(gate % ONE_JOB / ONE_SEAT); }

typedef struct sleeper {
  _Alignas(64) atomic_bool is_asleep;
  pthread_cond_t bell;
} sleeper;

static struct {
  _Alignas(64) _Atomic uint64_t gate;
  void (*work)(void *job, int seat);
  void *job;
  fenv_t environment;

  /* One caller at a time has the pool. Others work alone. */
  _Alignas(64) atomic_bool is_taken;
  int seat_count;
  int64_t last_finish;

  pthread_mutex_t mutex;
  sleeper sleepers[OPS_MAX_THREADS];
} pool;

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static void relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

/* The caller waits for the last helper to leave, and a helper for a seat at a new job. */
static bool is_due(uint64_t gate, int seat, uint64_t last_job) {
  return seat == 0 ? inside(gate) == 0 : seat < seats(gate) && gate / ONE_JOB != last_job;
}

static void sleep_once(int seat, uint64_t last_job) {
  sleeper *self = &pool.sleepers[seat];
  pthread_mutex_lock(&pool.mutex);
  atomic_store(&self->is_asleep, true);
  if (!is_due(atomic_load(&pool.gate), seat, last_job))
    while (atomic_load(&self->is_asleep))
      pthread_cond_wait(&self->bell, &pool.mutex);
  atomic_store(&self->is_asleep, false);
  pthread_mutex_unlock(&pool.mutex);
}

static void wake(int seat) {
  sleeper *other = &pool.sleepers[seat];
  if (!atomic_load(&other->is_asleep))
    return;
  pthread_mutex_lock(&pool.mutex);
  atomic_store(&other->is_asleep, false);
  pthread_mutex_unlock(&pool.mutex);
  pthread_cond_signal(&other->bell);
}

/* Spins, then sleeps. One who is woken too late for a job spins again, ready for the next. */
static uint64_t await_gate(int seat, uint64_t last_job) {
  for (int64_t deadline = 0;;) {
    for (int spins = 0; spins < 256; spins++) {
      uint64_t gate = atomic_load_explicit(&pool.gate, memory_order_acquire);
      if (is_due(gate, seat, last_job))
        return gate;
      relax();
    }
    if (!deadline) {
      deadline = now() + SPIN_NANOSECONDS;
    } else if (now() > deadline) {
      sleep_once(seat, last_job);
      deadline = 0;
    } else if (seat > 0) {
      sched_yield(); /* Better to lose the CPU now than while holding work. */
    }
  }
}

static void *help(void *argument) {
  int seat = (int)(intptr_t)argument;
  for (uint64_t last_job = UINT64_MAX;;) {
    uint64_t gate = await_gate(seat, last_job);
    if (!atomic_compare_exchange_strong(&pool.gate, &gate, gate + ONE_INSIDE))
      continue;
    last_job = gate / ONE_JOB;
    /* Helpers wake each other in a tree, so that the caller pays for one at most. */
    for (int next = 2 * seat; next <= 2 * seat + 1 && next < seats(gate); next++)
      wake(next);
    fesetenv(&pool.environment); /* A result must not depend on which thread computed it. */
    pool.work(pool.job, seat);
    if (inside(atomic_fetch_sub(&pool.gate, ONE_INSIDE)) == 1)
      wake(0);
  }
  return NULL;
}

static void add_seat(void) {
  atomic_store(&pool.sleepers[pool.seat_count].is_asleep, false);
  pthread_cond_init(&pool.sleepers[pool.seat_count].bell, NULL);
}

/* Also run in the child of a fork, where no helper exists and any lock may be held. */
static void start_afresh(void) {
  atomic_store(&pool.gate, 0);
  atomic_store(&pool.is_taken, false);
  pthread_mutex_init(&pool.mutex, NULL);
  pool.seat_count = 0;
  add_seat();
  pool.seat_count = 1;
}

static void set_up(void) {
  start_afresh();
  pthread_atfork(NULL, NULL, start_afresh);
}

/* Starts as many of the missing helpers as the system allows. They take no signals. */
static void hire(int threads) {
  pthread_attr_t attributes;
  sigset_t all, before;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  for (pthread_t thread; pool.seat_count < threads; pool.seat_count++) {
    add_seat();
    if (pthread_create(&thread, &attributes, help, (void *)(intptr_t)pool.seat_count) != 0)
      break;
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
}

void ops_pool_share(int threads, bool is_short, void (*work)(void *job, int seat), void *job) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, set_up);
  if (atomic_exchange_explicit(&pool.is_taken, true, memory_order_acquire)) {
    work(job, 0);
    return;
  }
  bool may_wake = !is_short || now() - pool.last_finish < SPIN_NANOSECONDS;
  if (may_wake && pool.seat_count < threads)
    hire(threads);
  threads = threads < pool.seat_count ? threads : pool.seat_count;

  pool.work = work;
  pool.job = job;
  fegetenv(&pool.environment);
  uint64_t offer = (uint64_t)threads * ONE_SEAT;
  atomic_fetch_add(&pool.gate, ONE_JOB + offer);
  if (may_wake && threads > 1)
    wake(1);
  work(job, 0);
  if (inside(atomic_fetch_sub(&pool.gate, offer)) > 0)
    await_gate(0, 0);

  pool.last_finish = now();
  atomic_store_explicit(&pool.is_taken, false, memory_order_release);
}
