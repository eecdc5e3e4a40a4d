/* The threads that help a caller. */
#ifndef OPS_CPU_POOL_H
#define OPS_CPU_POOL_H

#include <stdbool.h>

/* Calls `work` here with seat 0, and offers seats 1 to `threads` - 1 to helpers until that returns.
 * Any of them may stay away, so each call must keep on until no work is unclaimed. It returns once
 * all have left. Short work does not wake a sleeping helper, unless more seems to be coming. */
void ops_pool_share(int threads, bool is_short, void (*work)(void *job, int seat), void *job);

/* The same, on the team that this thread has borrowed. False if it has none. */
bool ops_team_share(int threads, void (*work)(void *job, int seat), void *job);

#endif
