/* Worker threads. The caller always takes part and never waits for a worker to arrive, so work may nest. Idle
 * workers leave after a second, and before a fork. */
#ifndef GPUBLAS_BASE_POOL_H
#define GPUBLAS_BASE_POOL_H

#include <stdatomic.h>
#include <stdint.h>

/* Runs `work` on the caller and on free workers, `threads` in all at most, and returns when all have
 * returned. If a longjmp takes the caller away, it first sets `*stop`, unless that is NULL, and waits for the
 * workers. */
void pool_run(int64_t threads, void (*work)(void *context), void *context, atomic_bool *stop);

/* Runs `task` once for each index below `count`. */
void pool_for(int64_t threads, int64_t count, void (*task)(void *context, int64_t index), void *context);

/* A worker's number, from 1, which stays the same from one run to the next. 0 on the program's threads. */
int pool_worker_number(void);

#endif
