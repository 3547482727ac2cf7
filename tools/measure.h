/* Timing workloads on libraries, each in a process of its own so that no other's threads compete. */
#ifndef TOOLS_MEASURE_H
#define TOOLS_MEASURE_H

#include "workload.h"

enum contender_kind {
    CONTENDER_GPUBLAS, /* `target` is a value for GPUBLAS_BACKEND, or NULL */
    CONTENDER_LIBRARY, /* `target` is a path */
    CONTENDER_KERNEL,  /* a plugin's gemm on resident data */
    CONTENDER_FLOOR,   /* the longest of that and the transfer in each direction */
};

struct contender {
    enum contender_kind kind;
    const char *label, *target;
    const char *devices; /* a value for GPUBLAS_DEVICE, or NULL */
};

enum { MOST_CONTENDERS = 32 };

struct contest {
    struct contender contenders[MOST_CONTENDERS];
    const struct workload *workloads;
    int contender_count, workload_count;
    double seconds; /* for each timing; with 0, it is of one call */
    /* The contenders alternate this often at each workload, and the best turn counts, so that a change in the
     * machine's load meets them all. With 0, each does all its work before the next starts. */
    int turns;
};

/* Returns the first contender's measurement for each workload, then the second's, and so on. */
const struct measurement *measure(const struct contest *contest);

#endif
