/* Runs a plan on a device. It knows no routine. */
#ifndef GPUBLAS_OFFLOAD_PIPELINE_H
#define GPUBLAS_OFFLOAD_PIPELINE_H

#include "offload/lease.h"
#include "offload/plan.h"

/* The longest row or column that can be committed in one piece. */
int64_t lease_longest_line(const struct lease *lease, gpublas_type type);

/* Told of each region of the output, as stored, that a failed run has not written. */
struct recovery {
    void (*finish)(struct region region, void *context);
    void *context;
};

/* Reserves `arena_bytes`, runs the plan and frees it. Returns whether any output was written. After a failure
 * that left some written, `recovery` is told of the rest. */
bool pipeline_run(struct lease *lease, struct plan *plan, int64_t arena_bytes,
                  const struct recovery *recovery);

#endif
