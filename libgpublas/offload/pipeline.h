/* Runs a plan on a device. It knows no routine. */
#ifndef GPUBLAS_OFFLOAD_PIPELINE_H
#define GPUBLAS_OFFLOAD_PIPELINE_H

#include "backends/backend.h"
#include "offload/plan.h"
#include "report/reason.h"

/* A device that one call has locked. */
struct lease {
    struct device *device;
    int64_t threads;
    enum reason failure; /* REASON_NONE while all is well */
    gpublas_status status;
    char cause[LONGEST_CAUSE];
};

/* Locks the device and checks that it still works. */
void lease_begin(struct lease *lease, struct device *device, int64_t threads);

/* Reports a failure and unlocks. */
void lease_end(struct lease *lease);

/* Records the plugin's last error unless `status` is GPUBLAS_OK, and returns whether it is. */
bool lease_check(struct lease *lease, gpublas_status status);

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
