#include "offload/lease.h"

#include "backends/device.h"
#include "route/cost.h"

#include <stdio.h>
#include <string.h>

/* With this many cores, the helper gets one to itself. With fewer, it naps between its polls. */
static const int64_t CORES_THAT_SPARE_ONE = 8;

/* After a longjmp, the device is in the middle of a call that nobody will finish. */
static void abandon(void *context) {
    struct device *device = context;
    if (device->helper.channel)
        device_disconnect(device);
    else if (device->state == DEVICE_OPEN)
        device->plugin->finish(device->handle);
}

static void begin_with_helper(struct lease *lease, const struct work *work) {
    struct device *device = lease->device;
    bool spares_core = lease->threads >= CORES_THAT_SPARE_ONE;
    lease->threads -= spares_core;
    if (!helper_begin_use(&device->helper, cost_on_devices(work, device->listed.info.flops[work->type], 1),
                          spares_core)) {
        lease_fail(lease, OUTCOME_FAULT, device->helper.cause);
        return;
    }
    if (device->memory_frees != device->helper.channel->memory_frees)
        memset(device->buffers, 0, sizeof device->buffers);
    device->memory_frees = device->helper.channel->memory_frees;
}

void lease_begin(struct lease *lease, struct device *device, int64_t threads, const struct work *work) {
    lease->device = device;
    lease->threads = threads;
    lease->status = GPUBLAS_OK;
    lease->failure = OUTCOME_DONE;
    lock_take(&lease->hold, &device->lock);
    jump_guard_begin(&lease->guard, abandon, device);
    if (device->state != DEVICE_OPEN)
        lease_fail(lease, OUTCOME_FAULT, "the device was lost earlier");
    else if (device->helper.channel)
        begin_with_helper(lease, work);
}

void lease_end(struct lease *lease) {
    struct device *device = lease->device;
    if (device->state == DEVICE_OPEN && device->helper.channel)
        helper_end_use(&device->helper);
    if (lease->status != GPUBLAS_OK && lease->status != GPUBLAS_UNSUPPORTED)
        device_report_failure(device, lease->status, lease->cause);
    jump_guard_end(&lease->guard);
    lock_release(&lease->hold);
}

void lease_fail(struct lease *lease, enum outcome failure, const char *cause) {
    if (lease->failure)
        return;
    lease->failure = failure;
    snprintf(lease->cause, sizeof lease->cause, "%s", cause);
}

bool lease_check(struct lease *lease, gpublas_status status) {
    if (status == GPUBLAS_OK)
        return true;
    if (status == GPUBLAS_LOST)
        lease->failure = OUTCOME_DONE;
    if (!lease->failure)
        lease->status = status;
    lease_fail(lease,
               status == GPUBLAS_NO_MEMORY     ? OUTCOME_NO_MEMORY
               : status == GPUBLAS_UNSUPPORTED ? OUTCOME_UNSUPPORTED
                                               : OUTCOME_FAULT,
               lease->device->plugin->error());
    return false;
}

bool lease_shrink(struct lease *lease, int64_t *budget, int64_t refused_bytes) {
    if (lease->failure != OUTCOME_NO_MEMORY || refused_bytes / 2 < 128 * KIB)
        return false;
    /* The device's library may need room of its own. */
    device_release_buffers(lease->device);
    *budget = refused_bytes / 2;
    lease->failure = OUTCOME_DONE;
    lease->status = GPUBLAS_OK;
    return true;
}
