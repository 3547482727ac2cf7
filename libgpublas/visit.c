#include "visit.h"

#include "base/text.h"
#include "call/op.h"
#include "report/counters.h"
#include "report/trace.h"

#include <inttypes.h>

static void name_workers(const struct visit *visit, gpublas_counter *counter, char *device, size_t size) {
    const struct route *route = &visit->route;
    const struct blas *library = route->library ? route->library : visit->binding->blas;
    counter->backend = route->side == SIDE_THREADS ? "threads"
                       : route->library            ? route->library->plugin->name
                                                   : "host";
    counter->device = route->side == SIDE_HOST && library ? library->name : "CPU";
    *device = '\0';
    for (int i = 0; route->side == SIDE_DEVICE && i < route->crew.count; i++) {
        text_append(device, size, "%s%s", i ? " + " : "", route->crew.devices[i]->info.name);
        counter->backend = route->crew.devices[i]->backend->name;
        counter->device = device;
        counter->devices |= 1U << route->crew.devices[i]->index;
    }
}

static void log_call(const struct visit *visit, const gpublas_counter *counter) {
    static const char *const names[ARGUMENT_KINDS] = {
        [ARG_M] = "m", [ARG_N] = "n", [ARG_K] = "k", [ARG_GROUPS] = "groups", [ARG_BATCH] = "batch"};
    const struct call *call = &visit->call;
    char shape[160] = "";
    for (const enum argument *argument = call->signature->arguments; *argument; argument++)
        if (names[*argument] && (!call->at[ARG_GROUPS] || *argument == ARG_GROUPS))
            text_append(shape, sizeof shape, " %s=%" PRId64, names[*argument],
                        call_integer(call, *argument, 0));
    log_line("%s%s backend=%s reason=%s time=%.0fus device=%s", counter->routine, shape, counter->backend,
             counter->reason, 1e6 * counter->seconds, counter->device);
}

void visit_record(const struct visit *visit) {
    const struct route *route = &visit->route;
    double seconds = now() - visit->start, on_host = route->forecast.seconds[SIDE_HOST];
    route_learn(route, seconds);
    struct routine_name name = signature_name(visit->call.signature, visit->call.type);
    gpublas_counter counter = {
        .routine = name.text,
        .reason = reasons[route->reason].name,
        .size = flops_as_size(visit->flops),
        .count = 1,
        .seconds = seconds,
        .flops = visit->flops,
        .seconds_saved = route->side != SIDE_HOST && on_host > 0 ? on_host - seconds - route->waited : 0};
    char device[512];
    name_workers(visit, &counter, device, sizeof device);
    counters_add(&counter);
    if (route->reason != REASON_SMALL)
        trace_span(visit->call.signature->name, THIS_THREAD, visit->start);
    if (options()->log == LOG_CALLS)
        log_call(visit, &counter);
}
