#include "execute.h"

#include "base/fp_mode.h"
#include "call/op.h"
#include "host/run.h"
#include "host/threads.h"
#include "offload/offload.h"
#include "route/cost.h"

#include <math.h>
#include <stdlib.h>

bool execute_if_resident(struct visit *visit) {
    struct backend *backend = route_locator(&visit->call);
    int location = backend ? resident_location(&visit->call, backend->plugin) : GPUBLAS_PAGEABLE;
    if (location == GPUBLAS_PAGEABLE)
        return false;
    struct device *device = device_for_location(backend, location);
    if (!device)
        resident_abort(backend->unavailable ? backend->cause
                                            : "its device is lost, or GPUBLAS_DEVICE leaves it out");
    visit->route = (struct route){.side = SIDE_DEVICE, .reason = REASON_RESIDENT, .crew = {{device}, 1}};
    /* Once exit has begun, the call goes ahead all the same: the host cannot reach its operands. */
    bool holds_up_exit = process_enter_driver();
    gpublas_op op;
    for (struct cursor cursor = {0}; call_next(&visit->call, &cursor, &op);)
        if (!op_is_empty(&op))
            offload_resident(&op, device);
    if (holds_up_exit)
        process_leave_driver();
    return true;
}

static void fall_back(struct route *route, enum reason why) {
    route->side = SIDE_HOST;
    route->reason = why;
    route->teaches = false;
}

static enum reason run_on_devices(const struct visit *visit, const gpublas_op *op) {
    const struct crew *crew = &visit->route.crew;
    if (routine_is_lapack(op->routine))
        return offload_lapack(&visit->call, op, crew->devices[0]);
    if (op->routine == GPUBLAS_DOT)
        return offload_dot(op, crew->devices[0]);
    return offload_level3(op, crew, visit->binding->blas);
}

/* After a failure, the remaining groups of a batch go to the host. */
static void run_groups(struct visit *visit) {
    struct route *route = &visit->route;
    double left_to_threads = 0;
    gpublas_op op;
    for (struct cursor cursor = {0}; call_next(&visit->call, &cursor, &op);) {
        enum reason failure = REASON_NONE;
        if (op_is_empty(&op))
            continue;
        if (op_only_scales(&op))
            host_scale(&op);
        else if (route->side == SIDE_DEVICE)
            failure = run_on_devices(visit, &op);
        else if (route->side == SIDE_THREADS && op.routine == GPUBLAS_DOT)
            threads_dot(&op);
        else if (route->side == SIDE_THREADS && threads_can_multiply(&op))
            left_to_threads += cost_on_one_thread(&op);
        else
            host_run(route->library ? route->library : visit->binding->blas, &op);
        if (failure)
            fall_back(route, failure);
    }
    if (left_to_threads > 0)
        threads_multiply(&visit->call, left_to_threads);
}

static bool is_left_to_host(const struct visit *visit) {
    const struct route *route = &visit->route;
    if (route->side != SIDE_HOST || route->library)
        return false;
    if (routine_is_lapack(visit->call.signature->routine))
        return true;
    return visit->binding->function && route->reason != REASON_TRIVIAL;
}

static void run_with_drivers(struct visit *visit) {
    struct fp_mode mode = fp_mode_enter();
    double booking = visit->route.forecast.seconds[SIDE_DEVICE];
    crew_book(&visit->route.crew, booking);
    run_groups(visit);
    crew_book(&visit->route.crew, -booking);
    fp_mode_leave(mode);
}

static bool run_where_routed(struct visit *visit) {
    bool on_device = visit->route.side == SIDE_DEVICE;
    if (on_device && process_enter_driver()) {
        run_with_drivers(visit);
        process_leave_driver();
        return visit->route.side == SIDE_DEVICE || !routine_is_lapack(visit->call.signature->routine);
    }
    if (on_device)
        fall_back(&visit->route, REASON_EXITING);
    if (is_left_to_host(visit))
        return false;
    run_groups(visit);
    return true;
}

bool execute(struct visit *visit) {
    if (!run_where_routed(visit))
        return false;
    /* NumPy warns from the exception flags, which only the calling thread can raise. A dot can be redone. */
    bool redo = visit->call.signature->routine == GPUBLAS_DOT && visit->route.side != SIDE_HOST &&
                visit->binding->function &&
                !isfinite(__real__ element_load(visit->call.type, &visit->call.result));
    if (redo)
        fall_back(&visit->route, REASON_NOT_FINITE);
    return !redo;
}
