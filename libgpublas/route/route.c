#include "route/route.h"

#include "backends/plugins.h"
#include "base/cpu_budget.h"
#include "base/fp_mode.h"
#include "call/op.h"
#include "host/run.h"
#include "route/cost.h"
#include "route/rules.h"

#include <stdlib.h>

static struct lock model_lock; /* guards the next three */
static struct model model;
static double missed_seconds; /* what a running GPU would have saved so far */
static double missed_until;

static double min_size_flops(void) {
    double n = (double)options()->min_size;
    return 2 * n * n * n;
}

static struct rule rule_for(const struct routine *routine, gpublas_type type) {
    return rules()->by_routine[routine_id(routine)][type];
}

/* LAPACK routines take host memory only. */
static struct backend *possible_locator(const struct routine *routine, gpublas_type type) {
    struct backend *own = rule_for(routine, type).backend, *general = rules()->general.backend;
    if (routine->operation == GPUBLAS_ROUTINES)
        return NULL;
    return own && own->may_locate ? own : general && general->may_locate ? general : NULL;
}

uint64_t route_small_limit(const struct routine *routine, gpublas_type type, uint64_t usual,
                           bool may_use_device) {
    struct rule rule = rule_for(routine, type);
    /* However small, a call on the program's device memory must not reach the host. */
    if (possible_locator(routine, type))
        return 0;
    if (rule.host || !may_use_device)
        return usual;
    if (options()->min_size == NO_MIN_SIZE)
        return rule.backend ? 0 : usual;
    /* No routine has more flops for each unit of its size than a complex SVD. */
    return (uint64_t)min_real(min_size_flops() / (routine->operation == GPUBLAS_ROUTINES ? 128 : 8),
                              (double)usual);
}

/* A program without a GPU runtime has no device memory, and is spared the plugin and its driver. */
struct backend *route_locator(const struct call *call) {
    struct backend *backend = possible_locator(call->routine, call->type);
    return backend && process_has_gpu_runtime() && backend_load(backend) && backend->plugin->locate ? backend
                                                                                                    : NULL;
}

/* Guesses assume a tuned library. Before a first long call, this checks that with a short one. */
static void gauge_host(struct blas *blas, double guess) {
    /* Small enough that a tuned library uses one core, and wakes no threads. */
    enum { ORDER = 64, RUNS = 4, UNTUNED_SLOWDOWN = 4 };
    static const double LONG_CALL = 4e-3;
    static atomic_bool gauged;
    void *memory = guess < LONG_CALL || atomic_exchange(&gauged, true)
                       ? NULL
                       : calloc(2 * ORDER * ORDER, sizeof(double));
    if (!memory)
        return;
    gpublas_op op = op_scratch_gemm(GPUBLAS_D, ORDER, memory);
    struct work work = op_work(&op);
    double fastest = 1;
    for (int run = 0; run < RUNS; run++) {
        double start = now();
        host_run(blas, &op);
        fastest = min_real(fastest, now() - start);
    }
    free(memory);
    double slowdown = fastest / cost_on_host(&work);
    HOLD(&model_lock);
    /* Untuned libraries have no threads either. */
    if (slowdown > UNTUNED_SLOWDOWN && !model.by_routine[ON_HOST][ROUTINE_gemm])
        model.by_routine[ON_HOST][ROUTINE_gemm] = slowdown * cpu_budget().cores;
}

static struct decision decide_on_offer(struct route *route, const struct call_facts *facts,
                                       const struct offer *offer, bool may_start) {
    struct device_facts devices = {.availability = offer->availability,
                                   .is_complete = offer->closed.count == 0,
                                   .may_start = may_start,
                                   .backlog = device_set_backlog(&offer->open),
                                   .start_seconds = cost_of_start(),
                                   .starting_for =
                                       offer->availability == STARTING ? now() - offer->started_at : 0};
    route->devices = offer->open;
    route->forecast.guess[ON_DEVICE] = offer_guess(offer, &facts->demand->work);
    HOLD(&model_lock);
    devices.missed_seconds = missed_seconds;
    model_correct(&model, &route->forecast);
    struct decision decision = decide(facts, &devices, &route->forecast, &model);
    if (decision.starts)
        missed_seconds = 0;
    return decision;
}

static struct decision use_cpu_library(struct route *route, const struct call *call,
                                       const struct call_facts *facts, struct backend *backend) {
    if (call->routine->operation == GPUBLAS_ROUTINES)
        return (struct decision){.reason = REASON_UNSUPPORTED};
    route->library = blas_of_plugin(backend);
    return (struct decision){.reason = !route->library       ? REASON_UNAVAILABLE
                                       : facts->has_min_size ? REASON_MIN_SIZE
                                                             : REASON_FORCED};
}

static struct decision consult_devices(struct route *route, const struct call *call,
                                       const struct call_facts *facts, struct backend *named,
                                       struct blas *host) {
    const struct demand *demand = facts->demand;
    struct wish wish = {named, demand, .is_repeatable = named || facts->has_min_size, .since = now()};
    route->forecast = (struct forecast){
        model_shape(routine_id(call->routine), &demand->work), routine_id(call->routine), call->type,
        .guess = {[ON_HOST] = demand->host_seconds ? demand->host_seconds : cost_on_host(&demand->work),
                  [ON_THREADS] = demand->threads_seconds}};
    struct offer offer = devices_offer(&wish);
    if (!wish.is_repeatable && offer.availability != NO_GPU)
        gauge_host(host, route->forecast.guess[ON_HOST]);
    struct decision decision = decide_on_offer(route, facts, &offer, true);
    if (decision.starts) {
        offer = devices_start(&wish, decision.wait_seconds);
        decision = decide_on_offer(route, facts, &offer, false);
    }
    if (named && named->is_cpu_library)
        decision = use_cpu_library(route, call, facts, named);
    if (named && decision.reason == REASON_UNAVAILABLE)
        backend_warn_unavailable(named, named->cause);
    route->depends_on_timing = !wish.is_repeatable;
    route->waited = now() - wish.since;
    return decision;
}

void route_choose(struct route *route, const struct call *call, const struct demand *demand, bool is_small,
                  struct blas *host) {
    struct rule rule = rule_for(call->routine, call->type);
    struct call_facts facts = {
        demand,           rule.host, rule.backend,          options()->min_size != NO_MIN_SIZE,
        min_size_flops(), is_small,  fp_rounds_to_nearest()};
    struct decision decision;
    *route = (struct route){0};
    if (!decide_at_once(&facts, &decision))
        decision = consult_devices(route, call, &facts, rule.backend, host);
    route->target = decision.target;
    route->reason = decision.reason;
    route->teaches = decision.teaches;
}

/* Calls that overlap on several threads would have queued for the GPU, so each stretch of time counts once.
 */
static void add_missed(double seconds, double on_device) {
    double end = now(), uncounted = min_real(seconds, end - missed_until);
    missed_until = end;
    missed_seconds = max_real(missed_seconds + uncounted - on_device, 0);
}

void route_learn(const struct route *route, double seconds) {
    if (!route->teaches)
        return;
    HOLD(&model_lock);
    model_learn(&model, &route->forecast, route->target, seconds);
    if (route->reason == REASON_NOT_STARTED || route->target == ON_THREADS)
        add_missed(seconds, route->forecast.seconds[ON_DEVICE]);
}
