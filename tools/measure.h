/* Timing workloads on one library, in a process of its own so that no other's threads compete. */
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

/* Times each workload for about `seconds`; with 0, makes one call. The result has a measurement for each. */
const struct measurement *measure(const struct contender *contender, const struct workload *workloads,
                                  int count, double seconds);

#endif
