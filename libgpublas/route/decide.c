#include "route/decide.h"

#include "route/cost.h"

#include <math.h>

static bool follows_rule(const struct call_facts *call) {
    return call->backend_is_named || call->has_min_size;
}

static struct decision on_host(enum reason reason) {
    return (struct decision){.target = ON_HOST, .reason = reason};
}

/* Such a call keeps the host's signs. Only first guesses decide, so that every run agrees. */
static bool is_short_with_free_signs(const struct demand *demand) {
    return demand->has_free_signs &&
           demand->host_seconds - cost_on_devices(&demand->work, 0, 1) < SECONDS_TO_EARN_A_START / 2;
}

static enum reason reason_to_stay(const struct call_facts *call) {
    double flops = call->demand->work.flops;
    if (call->host_is_named)
        return REASON_FORCED;
    if (call->has_min_size && call->demand->operations && (call->is_small || flops < call->min_size_flops))
        return REASON_MIN_SIZE;
    if (call->is_small || (!call->demand->operations && !call->demand->prefers_threads))
        return REASON_SMALL;
    /* The core settles these itself, since some libraries read the inputs although alpha is 0. */
    if (flops == 0 && call->demand->operations)
        return REASON_TRIVIAL;
    if (!follows_rule(call) && (flops < call->demand->fewest_flops || is_short_with_free_signs(call->demand)))
        return REASON_SMALL;
    if (!call->rounds_to_nearest)
        return REASON_ROUNDING;
    return call->demand->needs_host ? REASON_UNSUPPORTED : REASON_NONE;
}

bool decide_at_once(const struct call_facts *call, struct decision *decision) {
    *decision = on_host(reason_to_stay(call));
    if (!decision->reason && call->demand->prefers_threads &&
        (!follows_rule(call) || !call->demand->operations))
        *decision = (struct decision){.target = ON_THREADS, .reason = REASON_FASTER};
    return decision->reason;
}

static enum reason reason_for(enum availability availability) {
    static const enum reason reasons_for[] = {
        [AVAILABLE] = REASON_NONE,         [NOT_STARTED] = REASON_NOT_STARTED,
        [STARTING] = REASON_STARTING,      [NO_GPU] = REASON_NO_GPU,
        [CANNOT_RUN] = REASON_UNAVAILABLE, [LACKS_ROUTINE] = REASON_UNSUPPORTED,
        [LACKS_MEMORY] = REASON_MEMORY,    [LEFT_TO_PROGRAM] = REASON_EXCLUSIVE,
        [HAS_FAILED] = REASON_FAULT};
    return reasons_for[availability];
}

static bool is_yet_to_start(const struct device_facts *devices) {
    return devices->availability == NOT_STARTED || devices->availability == STARTING;
}

/* A rule waits for every device that it wants, so that the same call gives the same bits each time. */
static struct decision by_rule(const struct call_facts *call, const struct device_facts *devices) {
    if (devices->may_start &&
        (is_yet_to_start(devices) || (devices->availability == AVAILABLE && !devices->is_complete)))
        return (struct decision){.starts = true, .wait_seconds = INFINITY};
    if (devices->availability != AVAILABLE)
        return on_host(reason_for(devices->availability));
    return (struct decision){.target = ON_DEVICE,
                             .reason = call->has_min_size ? REASON_MIN_SIZE : REASON_FORCED};
}

static double on_cpu(const struct forecast *forecast) {
    double host = forecast->seconds[ON_HOST];
    return forecast->guess[ON_THREADS] ? min_real(host, forecast->seconds[ON_THREADS]) : host;
}

/* A start that is overdue is expected to need a quarter of the time that it has taken so far, so waiting
 * stays cheaper for four times the saving. */
static struct decision start_and_wait_if_cheaper(const struct device_facts *devices, double saving) {
    double left = max_real(devices->start_seconds - devices->starting_for, devices->starting_for / 4);
    return (struct decision){.starts = true, .wait_seconds = saving > left ? 4 * saving : 0};
}

static struct decision by_model(const struct device_facts *devices, struct forecast forecast,
                                struct model *model) {
    double saving = on_cpu(&forecast) - forecast.seconds[ON_DEVICE];
    bool has_earned =
        devices->availability == STARTING || devices->missed_seconds + saving >= SECONDS_TO_EARN_A_START;
    if (devices->may_start && saving > 0 && is_yet_to_start(devices) && has_earned)
        return start_and_wait_if_cheaper(devices, saving);
    if (devices->may_start && devices->availability == AVAILABLE && !devices->is_complete && saving > 0)
        return (struct decision){.starts = true};
    enum reason refusal = reason_for(devices->availability);
    if (is_yet_to_start(devices) && saving <= 0)
        refusal = REASON_FASTER;
    if (!refusal && devices->backlog > 0 && devices->backlog > saving)
        refusal = saving > 0 ? REASON_BUSY : REASON_FASTER;
    if (refusal)
        forecast.guess[ON_DEVICE] = 0;
    bool trial;
    enum target target = model_choose(model, &forecast, &trial);
    return (struct decision){.target = target,
                             .reason = target == ON_HOST && refusal ? refusal
                                       : trial                      ? REASON_TRIAL
                                                                    : REASON_FASTER,
                             .teaches = target != ON_DEVICE || devices->backlog == 0};
}

struct decision decide(const struct call_facts *call, const struct device_facts *devices,
                       const struct forecast *forecast, struct model *model) {
    return follows_rule(call) ? by_rule(call, devices) : by_model(devices, *forecast, model);
}
