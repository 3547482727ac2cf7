#include "route/route.h"

#include "backends/plugins.h"
#include "backends/start.h"
#include "base/process.h"
#include "call/op.h"
#include "route/cost.h"
#include "route/rules.h"

/* No device is quicker than a core below a gemm of about order 100. Shorter calls from many threads would
 * also queue for the model's lock. */
enum { SMALL_VOLUME = 1 << 20 };

/* From these lengths on, threads repay their waking in a dot product. OpenBLAS's ddot has threads of its own,
 * which win while the vectors fit their caches. */
static const double long_dot[GPUBLAS_TYPES] = {[GPUBLAS_S] = 1 << 21, [GPUBLAS_D] = 1 << 23};

/* What a running GPU would have saved so far. */
static _Atomic int64_t missed_microseconds;

static double min_size_flops(void) {
    double n = (double)options()->min_size;
    return 2 * n * n * n;
}

uint64_t route_small_volume(void) {
    if (rules_need_every_call())
        return 0;
    /* A complex rank-2k update has 8 flops for each unit of volume. */
    return options()->min_size == NO_MIN_SIZE ? SMALL_VOLUME
                                              : (uint64_t)shorter(min_size_flops() / 8, SMALL_VOLUME);
}

static struct rule rule_for(const struct call *call) {
    return rules()->by_routine[call->signature - signatures][call->type];
}

struct backend *route_locator(const struct call *call) {
    struct backend *own = rule_for(call).backend, *general = rules()->general.backend;
    if (routine_is_lapack(call->signature->routine) || backend_lost_to_fork())
        return NULL;
    return backend_locates(own) ? own : backend_locates(general) ? general : NULL;
}

static void guess_devices(struct route *route, const struct call *call, const struct backend *backend) {
    gpublas_op op;
    route->forecast.guess[SIDE_DEVICE] = 0;
    for (struct cursor cursor = {0}; call_next(call, &cursor, &op);)
        if (op_work(&op).flops > 0)
            route->forecast.guess[SIDE_DEVICE] +=
                cost_on_devices(&op, backend, (int)most(route->crew.count, 1));
    model_correct(&route->forecast);
}

static enum reason follow_rule(struct route *route, const struct call *call, struct backend *backend) {
    if (backend && (!backend_load(backend) || backend->unavailable))
        return REASON_UNAVAILABLE;
    if (backend && routine_is_lapack(call->signature->routine) && !backend->plugin->workspace)
        return REASON_UNSUPPORTED;
    if (backend && backend->plugin->open_library)
        return (route->library = blas_of_plugin(backend)) ? REASON_NONE : REASON_UNAVAILABLE;
    enum reason refusal = crew_for_rule(&route->crew, backend, call);
    if (!refusal) {
        route->side = SIDE_DEVICE;
        guess_devices(route, call, route->crew.devices[0]->backend);
    }
    return refusal;
}

static void choose_by_rule(struct route *route, const struct call *call, struct backend *backend) {
    enum reason refusal = follow_rule(route, call, backend);
    if (refusal == REASON_UNAVAILABLE && backend && backend->unavailable)
        backend_warn_unavailable(backend, backend->cause);
    route->reason = refusal ? refusal : options()->min_size == NO_MIN_SIZE ? REASON_FORCED : REASON_MIN_SIZE;
}

static double on_cpu(const struct forecast *forecast) {
    double host = forecast->seconds[SIDE_HOST];
    return forecast->guess[SIDE_THREADS] ? shorter(host, forecast->seconds[SIDE_THREADS]) : host;
}

/* Starts the GPU if, with this much more, the time lost without it exceeds the start's own. */
static enum reason start_if_repaid(const struct forecast *forecast, double saving) {
    double since = backend_starting_since(), cost = cost_of_start(forecast->routine);
    double left = cost - (since ? now() - since : 0);
    if (!since && 1e-6 * (double)missed_microseconds + saving < cost)
        return REASON_NOT_STARTED;
    enum reason forbidden = drivers_forbidden();
    if (forbidden)
        return forbidden;
    if (!since && !backend_automatic() && process_keeps_cuda_unstarted())
        return REASON_CUDA_UNSTARTED;
    missed_microseconds = 0;
    /* A start that is overdue may go on for as long again. */
    bool wait = saving > longer(left, -left);
    backend_start(
        (struct start_request){
            .devices = 1, .warm_up = !wait, .routine = forecast->routine, .type = forecast->type},
        wait);
    return REASON_STARTING;
}

static enum reason find_running_devices(struct route *route, const struct call *call) {
    struct backend *backend = backend_automatic();
    if (backend_lost_to_fork() || backend_found_no_gpu())
        return backend_found_no_gpu() ? REASON_NO_GPU : REASON_FORKED;
    enum reason refusal = backend ? crew_of_open_devices(&route->crew, backend, call) : REASON_NOT_STARTED;
    if (!refusal && routine_is_lapack(call->signature->routine) && !backend->lapack_started)
        return REASON_NOT_STARTED;
    return refusal;
}

/* Leaves a guess for the device in the forecast if there is one, or could be. */
static enum reason find_devices(struct route *route, const struct call *call) {
    enum reason refusal = find_running_devices(route, call);
    if (refusal && refusal != REASON_NOT_STARTED)
        return refusal;
    guess_devices(route, call, backend_automatic());
    double saving = on_cpu(&route->forecast) - route->forecast.seconds[SIDE_DEVICE];
    if (!refusal || saving <= 0)
        return refusal ? REASON_FASTER : REASON_NONE;
    enum reason progress = start_if_repaid(&route->forecast, saving);
    if (progress != REASON_STARTING)
        return progress;
    refusal = find_running_devices(route, call);
    guess_devices(route, call, backend_automatic());
    if (refusal != REASON_NOT_STARTED)
        return refusal;
    /* Only a lack of memory leaves a device closed after its start. */
    return backend_starting_since() ? REASON_STARTING : REASON_MEMORY;
}

static void choose_by_model(struct route *route, const struct call *call) {
    enum reason refusal = find_devices(route, call);
    struct forecast open = route->forecast;
    double backlog = refusal ? 0 : crew_backlog(&route->crew);
    if (!refusal && backlog > 0 && backlog + open.seconds[SIDE_DEVICE] > on_cpu(&open))
        refusal = open.seconds[SIDE_DEVICE] < on_cpu(&open) ? REASON_BUSY : REASON_FASTER;
    if (refusal)
        open.guess[SIDE_DEVICE] = 0;
    bool trial;
    route->side = model_choose(&open, &trial);
    if (route->side == SIDE_DEVICE && (refusal = drivers_forbidden()))
        route->side = SIDE_HOST;
    route->reason = route->side == SIDE_HOST && refusal ? refusal : trial ? REASON_TRIAL : REASON_FASTER;
    route->teaches = route->side != SIDE_DEVICE || backlog == 0;
}

/* Why a call needs no forecast to stay on the host, or REASON_NONE. */
static enum reason stays_on_host(const struct call *call, struct rule rule, double flops) {
    bool by_size = options()->min_size != NO_MIN_SIZE, dot = call->signature->routine == GPUBLAS_DOT;
    if (rule.host)
        return REASON_FORCED;
    if (by_size && flops < min_size_flops())
        return REASON_MIN_SIZE;
    /* The core settles these itself, since some libraries read the inputs although alpha is 0. */
    if (flops == 0)
        return REASON_TRIVIAL;
    /* Batches and long dots have the worker threads as well. */
    if (rule.backend || by_size || call->at[ARG_BATCH])
        return REASON_NONE;
    if (flops < 2 * (dot ? long_dot[call->type] : SMALL_VOLUME))
        return REASON_SMALL;
    return !dot && backend_found_no_gpu() ? REASON_NO_GPU : REASON_NONE;
}

void route_choose(struct route *route, const struct call *call, double flops, struct blas *host) {
    struct rule rule = rule_for(call);
    bool by_size = options()->min_size != NO_MIN_SIZE, dot = call->signature->routine == GPUBLAS_DOT;
    *route = (struct route){.side = SIDE_HOST, .reason = stays_on_host(call, rule, flops)};
    if (route->reason)
        return;
    double start = now();
    route->forecast = model_guess(call, host);
    if (!rule.backend && !by_size && !dot && !backend_found_no_gpu())
        model_gauge_host(host, &route->forecast);
    model_correct(&route->forecast);
    if (rule.backend || by_size)
        choose_by_rule(route, call, rule.backend);
    else if (!dot)
        choose_by_model(route, call);
    else {
        /* By length alone, so that the sum does not depend on the machine's load or the thread count. */
        route->side = SIDE_THREADS;
        route->reason = REASON_FASTER;
    }
    route->waited = now() - start;
}

/* Calls that overlap on several threads would have queued for the GPU, so each stretch of time counts once.
 */
static void add_missed(double seconds, double on_device) {
    static _Atomic double counted_until;
    double end = now(), uncounted = shorter(seconds, end - atomic_exchange(&counted_until, end));
    missed_microseconds += (int64_t)(1e6 * (uncounted - on_device));
    if (missed_microseconds < 0)
        missed_microseconds = 0;
}

void route_learn(const struct route *route, double seconds) {
    if (!route->teaches)
        return;
    model_learn(&route->forecast, route->side, seconds);
    if (route->reason == REASON_NOT_STARTED ||
        (route->side == SIDE_THREADS && route->forecast.guess[SIDE_DEVICE]))
        add_missed(seconds, route->forecast.seconds[SIDE_DEVICE]);
}
