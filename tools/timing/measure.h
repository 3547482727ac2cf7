/* Timing workloads on libraries. */
#ifndef TOOLS_MEASURE_H
#define TOOLS_MEASURE_H

#include "timing/workload.h"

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
    /* With 0, each contender has a process of its own, so that no other's threads compete. Otherwise they
     * share one, alternate this often at each workload, and their best turns count. */
    int turns;
};

/* Returns the first contender's measurement for each workload, then the second's, and so on. */
const struct measurement *measure(const struct contest *contest);

#endif
