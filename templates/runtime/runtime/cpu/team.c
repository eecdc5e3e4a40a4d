/* A host's OpenMP threads, borrowed in place of the pool. They spin between the host's own ops, so
 * the pool's helpers would have to fight them for the cores. */
#define _GNU_SOURCE

#include "cpu/pool.h"

#include "cpu/host.h"

#include <fenv.h>

static _Thread_local const ops_team *borrowed;

void ops_borrow_team(const ops_team *team) { borrowed = team; }

typedef struct shift {
  const ops_team *team;
  int threads;
  void (*work)(void *job, int seat);
  void *job;
  fenv_t environment;
} shift;

static void join(void *argument) {
  const shift *self = argument;
  int seat = self->team->thread_number();
  if (seat >= self->threads)
    return;
  fenv_t own;
  fegetenv(&own);
  fesetenv(&self->environment); /* A result must not depend on which thread computed it. */
  self->work(self->job, seat);
  fesetenv(&own);
}

bool ops_team_share(int threads, void (*work)(void *job, int seat), void *job) {
  if (!borrowed || borrowed->max_threads() < 2)
    return false;
  shift all = {.team = borrowed, .threads = threads, .work = work, .job = job};
  fegetenv(&all.environment);
  /* The whole team, since OpenMP ends the threads that a smaller one leaves out. */
  borrowed->parallel(join, &all, 0, 0);
  return true;
}
