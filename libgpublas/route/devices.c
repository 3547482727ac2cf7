#include "route/devices.h"

#include "backends/plugins.h"
#include "backends/start.h"
#include "base/process.h"
#include "base/util.h"
#include "call/op.h"
#include "route/cost.h"

#include <string.h>

enum reason drivers_forbidden(void) {
    if (process_is_exiting())
        return REASON_EXITING;
    return backend_lost_to_fork() ? REASON_FORKED : process_inside_loader() ? REASON_LOADER : REASON_NONE;
}

/* The heaviest group of a batch decides. */
static int devices_wanted(const struct backend *backend, const struct call *call) {
    int wanted = 1;
    gpublas_op op;
    for (struct cursor cursor = {0}; backend->device_count > 1 && call_next(call, &cursor, &op);)
        if (op_work(&op).flops > 0)
            wanted = (int)most(wanted, cost_best_device_count(&op, backend));
    return wanted;
}

static int count_in_state(const struct backend *backend, enum device_state state) {
    int count = 0;
    for (int i = 0; i < backend->device_count; i++)
        count += backend->devices[i].state == state;
    return count;
}

static bool is_supported(const struct device *device, const struct call *call) {
    return device->info.flops[call->type] > 0 &&
           (!routine_is_lapack(call->signature->routine) || device->backend->plugin->workspace);
}

static enum reason gather(struct crew *crew, struct backend *backend, const struct call *call, int wanted,
                          bool same_kind) {
    crew->count = 0;
    for (int i = 0; i < backend->device_count; i++) {
        struct device *device = &backend->devices[i];
        if (device->state != DEVICE_OPEN || !is_supported(device, call))
            continue;
        if (crew->count < wanted)
            crew->devices[crew->count++] = device;
        else if (wanted == 1 && device->booked_microseconds < crew->devices[0]->booked_microseconds &&
                 (!same_kind || strcmp(device->info.name, crew->devices[0]->info.name) == 0))
            crew->devices[0] = device;
    }
    if (crew->count && crew_backlog(crew) > 0 && count_in_state(backend, DEVICE_CLOSED))
        backend_start(
            (struct start_request){.backend = backend, .devices = count_in_state(backend, DEVICE_OPEN) + 1},
            false);
    if (crew->count)
        return REASON_NONE;
    return count_in_state(backend, DEVICE_OPEN)     ? REASON_UNSUPPORTED
           : count_in_state(backend, DEVICE_CLOSED) ? REASON_NOT_STARTED
                                                    : REASON_FAULT;
}

static bool lacks_devices(const struct backend *backend, int wanted) {
    return count_in_state(backend, DEVICE_OPEN) < wanted && count_in_state(backend, DEVICE_CLOSED);
}

enum reason crew_for_rule(struct crew *crew, struct backend *backend, const struct call *call) {
    struct start_request request = {.backend = backend ? backend : backend_automatic(), .devices = 1};
    if (!request.backend && backend_found_no_gpu())
        return REASON_NO_GPU;
    enum reason forbidden = drivers_forbidden();
    if (forbidden == REASON_FORKED && backend)
        backend_warn_unavailable(backend, reasons[forbidden].meaning);
    if (forbidden)
        return forbidden;
    if (!request.backend && process_keeps_cuda_unstarted())
        return REASON_CUDA_UNSTARTED;
    if (!request.backend || !request.backend->device_count || lacks_devices(request.backend, 1))
        backend_start(request, true);
    request.backend = backend ? backend : backend_automatic();
    if (!request.backend || !request.backend->device_count)
        return backend ? REASON_UNAVAILABLE : REASON_NO_GPU;
    request.devices = devices_wanted(request.backend, call);
    if (request.devices > 1 && lacks_devices(request.backend, request.devices))
        backend_start(request, true);
    enum reason refusal = gather(crew, request.backend, call, request.devices, true);
    /* Only a lack of memory leaves a device closed after its start. */
    return refusal == REASON_NOT_STARTED ? REASON_MEMORY : refusal;
}

enum reason crew_of_open_devices(struct crew *crew, struct backend *backend, const struct call *call) {
    int wanted = devices_wanted(backend, call);
    if (wanted > 1 && lacks_devices(backend, wanted))
        backend_start((struct start_request){.backend = backend, .devices = wanted}, false);
    return gather(crew, backend, call, wanted, false);
}

double crew_backlog(const struct crew *crew) {
    int64_t longest = 0;
    for (int i = 0; i < crew->count; i++)
        longest = most(longest, crew->devices[i]->booked_microseconds);
    return 1e-6 * (double)longest;
}

void crew_book(const struct crew *crew, double seconds) {
    for (int i = 0; i < crew->count; i++)
        crew->devices[i]->booked_microseconds += (int64_t)(1e6 * seconds);
}

static struct device *open_device_at(struct backend *backend, int location) {
    for (int i = 0; i < backend->device_count; i++) {
        struct device *device = &backend->devices[i];
        if (device->state == DEVICE_OPEN && (location == GPUBLAS_ANY_DEVICE || location == device->index))
            return device;
    }
    return NULL;
}

struct device *device_for_location(struct backend *backend, int location) {
    for (int wanted = 1; !open_device_at(backend, location) && wanted <= most(backend->device_count, 1);
         wanted++)
        backend_start((struct start_request){.backend = backend,
                                             .devices = wanted,
                                             .on_caller = process_inside_loader()},
                      true);
    return open_device_at(backend, location);
}
