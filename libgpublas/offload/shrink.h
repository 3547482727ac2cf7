/* Trying again with less, when a device is short of memory. */
#ifndef GPUBLAS_OFFLOAD_SHRINK_H
#define GPUBLAS_OFFLOAD_SHRINK_H

#include "backends/device.h"
#include "offload/pipeline.h"

/* If the lease failed for lack of memory and less is worth trying, lowers the budget and clears the failure.
 */
static inline bool shrink_budget(struct lease *lease, int64_t *budget, int64_t refused_bytes) {
    if (lease->status != GPUBLAS_NO_MEMORY || refused_bytes / 2 < 256 * KIB)
        return false;
    /* The device's library may need room of its own. */
    device_release_arena(lease->device);
    *budget = refused_bytes / 2;
    lease->failure = REASON_NONE;
    lease->status = GPUBLAS_OK;
    return true;
}

#endif
