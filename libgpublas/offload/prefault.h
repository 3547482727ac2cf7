/* An output whose pages the kernel has yet to supply, as every NumPy result is. Threads fault them in side by
 * side while the inputs go up, rather than several on the same page when the results arrive. */
#ifndef GPUBLAS_OFFLOAD_PREFAULT_H
#define GPUBLAS_OFFLOAD_PREFAULT_H

#include "offload/plan.h"

#include <stdatomic.h>

struct prefault {
    _Atomic uintptr_t next;
    uintptr_t start, end;
};

void prefault_plan(struct prefault *pages, const struct queue_plan *downloads);

/* Faults in one stretch, without changing its contents. False when none is left. */
bool prefault_next(struct prefault *pages);

#endif
