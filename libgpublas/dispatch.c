/* A call's journey: describe, route, run, record. */
#include "dispatch.h"

#include "base/cpu_budget.h"
#include "base/fp_mode.h"
#include "family.h"
#include "offload/offload.h"

#include <errno.h>
#include <stdlib.h>

_Atomic uint64_t small_limits[ROUTINE_IDS][GPUBLAS_TYPES];
_Thread_local struct arrival arrival;

static const struct family *const families[] = {[FAMILY_LEVEL3] = &level3_family,
                                                [FAMILY_BATCH] = &batch_family,
                                                [FAMILY_DOT] = &dot_family,
                                                [FAMILY_COPY] = &copy_family,
                                                [FAMILY_LAPACK] = &lapack_family};
_Static_assert(COUNT_OF(families) == FAMILIES, "every family has its functions");

/* The limits as they would be if small calls were not counted. */
static _Atomic uint64_t uncounted_limits[ROUTINE_IDS][GPUBLAS_TYPES];
static atomic_bool considered, counts_small_calls;

/* Set while this thread runs gpublas's own code. A signal handler's calls then stay on the host. */
static _Thread_local bool is_busy;

/* The CBLAS routine that the host is running for this thread. Reference CBLAS calls the Fortran routine,
 * which is no new call. */
static _Thread_local const struct routine *forwarded_from_cblas;

void dispatch_reconsider(bool count_small_calls) {
    if (count_small_calls || options()->report_path || options()->report_to_stderr ||
        options()->log == LOG_CALLS)
        counts_small_calls = true;
    for (enum routine_id id = 0; id < ROUTINE_IDS; id++)
        for (gpublas_type type = 0; type < GPUBLAS_TYPES; type++) {
            const struct family *family = families[routines[id].family];
            uncounted_limits[id][type] =
                route_small_limit(&routines[id], type, family->small_limit(type), family->may_use_device);
            small_limits[id][type] = counts_small_calls ? 0 : uncounted_limits[id][type];
        }
    considered = true;
}

/* What must be put back when gpublas's own work ends, even by a longjmp out of a signal handler. */
struct own_work {
    struct jump_guard guard;
    bool was_busy;
    int cancel_state, error;
    const struct route *booked;
};

static void undo_own_work(void *context) {
    struct own_work *work = context;
    if (work->booked)
        device_set_book(&work->booked->devices, -work->booked->forecast.seconds[ON_DEVICE]);
    is_busy = work->was_busy;
    errno = work->error;
    pthread_setcancelstate(work->cancel_state, NULL);
}

static void begin_own_work(struct own_work *work) {
    *work = (struct own_work){.was_busy = is_busy, .cancel_state = PTHREAD_CANCEL_ENABLE, .error = errno};
    jump_guard_begin(&work->guard, undo_own_work, work);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &work->cancel_state);
    is_busy = true;
}

static void end_own_work(struct own_work *work) {
    jump_guard_end(&work->guard);
    undo_own_work(work);
}

static bool run_if_resident(struct context *context) {
    struct backend *locator = route_locator(&context->call);
    struct device *device = locator ? offload_if_resident(&context->call, locator) : NULL;
    if (device)
        context->route =
            (struct route){.target = ON_DEVICE, .reason = REASON_RESIDENT, .devices = {{device}, 1}};
    return device;
}

/* Returns false if the call is left for the host's own function. */
static bool route_and_run(struct context *context, const struct family *family, bool is_small,
                          struct own_work *work) {
    struct route *route = &context->route;
    if (!is_small)
        cpu_budget_renew(blas_thread_limit(context->binding.blas));
    context->demand = family->demand(context);
    context->demand.needs_host |= work->was_busy;
    context_start_clock(context);
    if (!is_small && run_if_resident(context))
        return true;
    route_choose(route, &context->call, &context->demand, is_small, context->binding.blas);
    if (route->target != ON_DEVICE)
        return family->run(context);
    struct fp_mode mode = fp_mode_enter();
    device_set_book(&route->devices, route->forecast.seconds[ON_DEVICE]);
    work->booked = route;
    bool is_done = family->run(context);
    fp_mode_leave(mode);
    return is_done;
}

/* The host may call the program's error handler, which may never return, so nothing is held meanwhile. */
static result_register call_host(const struct context *context, void *const passed[ARGUMENTS],
                                 forwarder *forward) {
    const struct call *call = &context->call;
    /* Only LAPACK gets here without a function. The loader would have stopped such a program too. */
    if (!context->binding.function) {
        log_line("%s needs a LAPACK library with %d-bit integers; link the program with one",
                 routine_name(call->routine, call->type).text, call->wide ? 64 : 32);
        abort();
    }
    forwarded_from_cblas = call->cblas ? call->routine : NULL;
    result_register result = forward(context->binding.function, passed);
    forwarded_from_cblas = NULL;
    return result;
}

static result_register own_result(const struct context *context) {
    const struct call *call = &context->call;
    bool as_double = !call->cblas && context->binding.blas && context->binding.blas->follows_f2c;
    return as_double ? result_value(call->type, call->result) : call->result;
}

static result_register dispatch_valid(struct context *context, bool is_small, void *const passed[ARGUMENTS],
                                      forwarder *forward) {
    const struct family *family = families[context->call.routine->family];
    struct own_work work;
    begin_own_work(&work);
    bool is_done = route_and_run(context, family, is_small, &work);
    end_own_work(&work);
    result_register result = is_done ? own_result(context) : call_host(context, passed, forward);
    begin_own_work(&work);
    family->conclude(context);
    context_record(context);
    end_own_work(&work);
    return result;
}

result_register dispatch(void *const passed[ARGUMENTS], forwarder *forward) {
    struct arrival arrived = arrival;
    if (!considered)
        dispatch_reconsider(false);
    struct context context;
    const struct binding *binding = &context.binding;
    context.binding = binding_of(arrived.entry);
    context.outcome = OUTCOME_DONE;
    struct symbol symbol = binding->symbol;
    context.call =
        (struct call){symbol.routine, symbol.type, symbol.cblas, binding->wide,
                      .conjugates_alone = !binding->function && binding->blas && binding->blas->is_openblas};
    call_locate_arguments(&context.call, passed);
    bool is_nested = !symbol.cblas && forwarded_from_cblas == symbol.routine;
    bool is_small = arrived.size < uncounted_limits[routine_id(symbol.routine)][symbol.type];
    int position =
        is_nested && binding->function ? LEFT_TO_HOST : families[symbol.routine->family]->check(&context);
    if (position == 0)
        return dispatch_valid(&context, is_small && binding->function, passed, forward);
    if (position == LEFT_TO_HOST || binding->function)
        return call_host(&context, passed, forward);
    binding_report_bad_argument(symbol, position);
    return 0;
}
