/* Worker threads. The caller always takes part and never waits for a worker to arrive, so work may nest. */
#ifndef GPUBLAS_BASE_TEAM_H
#define GPUBLAS_BASE_TEAM_H

#include <stdbool.h>
#include <stdint.h>

/* Runs `work` on the caller and on free workers, `threads` in all at most. Returns when all have returned. */
void team_run(int64_t threads, void (*work)(void *context), void *context);

/* Runs `task` once for each index below `count`. */
void team_for(int64_t threads, int64_t count, void (*task)(void *context, int64_t index), void *context);

/* Starts a detached thread that takes none of the program's signals. */
bool thread_start(void *(*run)(void *), void *argument);

/* One round of waiting for something that has no wake-up call: spins at first, later sleeps ever longer. */
void thread_idle(double since);

#endif
