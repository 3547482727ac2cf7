/* A device that one call has locked, and the first thing that has gone wrong on it. */
#ifndef GPUBLAS_OFFLOAD_LEASE_H
#define GPUBLAS_OFFLOAD_LEASE_H

#include "backends/backend.h"
#include "offload/outcome.h"

struct lease {
    struct device *device;
    int64_t threads;      /* that may copy */
    enum outcome failure; /* OUTCOME_DONE while all is well */
    gpublas_status status;
    char cause[LONGEST_CAUSE];
    struct hold hold;
    struct jump_guard guard;
};

/* Locks the device for this work, which `threads` cores may serve. */
void lease_begin(struct lease *lease, struct device *device, int64_t threads, const struct work *work);

/* Reports a failure and unlocks. */
void lease_end(struct lease *lease);

/* Records the plugin's last error unless `status` is GPUBLAS_OK, and returns whether it is. */
bool lease_check(struct lease *lease, gpublas_status status);

/* Records a failure that is no fault of the device's, unless there is one already. */
void lease_fail(struct lease *lease, enum outcome failure, const char *cause);

/* If the lease failed for lack of memory and less is worth trying, lowers the budget and clears the failure.
 */
bool lease_shrink(struct lease *lease, int64_t *budget, int64_t refused_bytes);

#endif
