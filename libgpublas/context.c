#include "context.h"

#include "base/text.h"
#include "call/op.h"
#include "report/counters.h"
#include "report/trace.h"

#include <inttypes.h>

/* The host's LAPACK makes calls that are recorded by themselves, and its own record leaves them out. */
static _Thread_local struct recorded recorded;

static const enum reason reasons_for[] = {[OUTCOME_DONE] = REASON_NONE,
                                          [OUTCOME_REMEDIED] = REASON_REMEDIED,
                                          [OUTCOME_UNSUPPORTED] = REASON_UNSUPPORTED,
                                          [OUTCOME_NO_MEMORY] = REASON_MEMORY,
                                          [OUTCOME_FAULT] = REASON_FAULT,
                                          [OUTCOME_NOT_FINITE] = REASON_NOT_FINITE,
                                          [OUTCOME_BADLY_SCALED] = REASON_BADLY_SCALED,
                                          [OUTCOME_SINGULAR] = REASON_SINGULAR,
                                          [OUTCOME_INACCURATE] = REASON_INACCURATE};

void context_start_clock(struct context *context) {
    context->start = now();
    context->before = recorded;
}

static void name_workers(const struct context *context, enum target target, gpublas_counter *counter,
                         char *device, size_t size) {
    const struct route *route = &context->route;
    const struct blas *library = route->library ? route->library : context->binding.blas;
    counter->backend = target == ON_THREADS ? "threads"
                       : route->library     ? route->library->plugin->name
                                            : "host";
    counter->device = target == ON_HOST && library ? library->name : "CPU";
    *device = '\0';
    for (int i = 0; target == ON_DEVICE && i < route->devices.count; i++) {
        text_append(device, size, "%s%s", i ? " + " : "", route->devices.devices[i]->listed.info.name);
        counter->backend = route->devices.devices[i]->backend->name;
        counter->device = device;
        counter->devices |= 1U << route->devices.devices[i]->index;
    }
}

static void log_call(const struct call *call, const gpublas_counter *counter) {
    static const bool is_size[ARGUMENTS] = {[ARG_m] = true,    [ARG_n] = true,      [ARG_k] = true,
                                            [ARG_nrhs] = true, [ARG_groups] = true, [ARG_batch] = true};
    char shape[160] = "";
    for (const enum argument *argument = routine_form(call->routine, call->type)->arguments; *argument;
         argument++)
        if (is_size[*argument] && (!call->at[ARG_groups] || *argument == ARG_groups))
            text_append(shape, sizeof shape, " %s=%" PRId64, arguments[*argument].name,
                        call_integer(call, *argument));
    log_line("%s%s backend=%s reason=%s time=%.0fus device=%s", counter->routine, shape, counter->backend,
             counter->reason, 1e6 * counter->seconds, counter->device);
}

void context_record(const struct context *context) {
    const struct route *route = &context->route;
    enum target target = outcome_is_done(context->outcome) ? route->target : ON_HOST;
    double seconds = now() - context->start - route->waited, flops = context->demand.work.flops;
    double on_host = route->forecast.seconds[ON_HOST];
    if (target == route->target)
        route_learn(route, seconds);
    struct routine_name name = routine_name(context->call.routine, context->call.type);
    gpublas_counter counter = {
        .routine = name.text,
        .reason = reasons[context->outcome ? reasons_for[context->outcome] : route->reason].name,
        .size = flops_as_size(flops),
        .count = 1,
        .seconds = max_real(seconds - (recorded.seconds - context->before.seconds), 0),
        .flops = max_real(flops - (recorded.flops - context->before.flops), 0),
        .seconds_saved = target != ON_HOST && on_host > 0 ? on_host - seconds - route->waited : 0};
    recorded.flops += counter.flops;
    recorded.seconds += counter.seconds;
    char device[512];
    name_workers(context, target, &counter, device, sizeof device);
    counters_add(&counter);
    if (route->reason != REASON_SMALL)
        trace_span(context->call.routine->name, THIS_THREAD, context->start + route->waited);
    if (options()->log == LOG_CALLS)
        log_call(&context->call, &counter);
}
