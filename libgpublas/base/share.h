/* This process's share of the machine, as affinity, cgroups, OpenMP and MPI launchers define it. */
#ifndef GPUBLAS_BASE_SHARE_H
#define GPUBLAS_BASE_SHARE_H

#include <sched.h>

enum { NO_RANK = -1 };

struct share {
    cpu_set_t affinity;
    int cores;
    int threads;     /* ours, the calling thread included */
    int local_rank;  /* among the ranks on this machine, or NO_RANK */
    int local_ranks; /* at least 1 */
};

const struct share *share(void);

#endif
