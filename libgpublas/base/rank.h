/* This process's place among the MPI ranks on its machine, as launchers' variables give it. */
#ifndef GPUBLAS_BASE_RANK_H
#define GPUBLAS_BASE_RANK_H

enum { NO_RANK = -1 };

struct rank {
    int index; /* or NO_RANK */
    int count; /* at least 1 */
};

struct rank local_rank(void);

#endif
