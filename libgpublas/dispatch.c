/* A call's journey: describe, route, execute, record. */
#include "dispatch.h"

#include "call/op.h"
#include "execute.h"
#include "host/run.h"

#include <stdlib.h>

_Atomic uint64_t small_volume;
_Thread_local struct arrival arrival;
const struct binding unbound = {.onward = {dispatch}};

static atomic_bool considered, counts_small_calls;

/* While the host has one of this thread's BLAS calls, the calls that it makes are its own business. */
static _Thread_local bool is_forwarding;

void dispatch_reconsider(bool count_small_calls) {
    if (count_small_calls || options()->report_path || options()->report_to_stderr ||
        options()->log == LOG_CALLS)
        counts_small_calls = true;
    small_volume = counts_small_calls ? 0 : route_small_volume();
    considered = true;
}

/* Returns false if the call is left for the host's own function. */
static bool carry_out(struct visit *visit) {
    gpublas_op op;
    visit->flops = 0;
    for (struct cursor cursor = {0}; call_next(&visit->call, &cursor, &op);)
        visit->flops += op_work(&op).flops;
    visit->start = now();
    if (execute_if_resident(visit))
        return true;
    route_choose(&visit->route, &visit->call, visit->flops, visit->binding->blas);
    visit->start += visit->route.waited;
    return execute(visit);
}

static double forward(const struct visit *visit) {
    const struct call *call = &visit->call;
    /* Only LAPACK gets here without a function. The loader would have stopped such a program too. */
    if (!visit->binding->function) {
        log_line("%s needs a LAPACK library with %d-bit integers; link the program with one",
                 signature_name(call->signature, call->type).text, call->wide ? 64 : 32);
        abort();
    }
    return host_call(visit->binding->function, call->frame);
}

static double visit_valid(struct visit *visit) {
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    double result;
    if (carry_out(visit))
        result = visit->call.result;
    else {
        /* LAPACK's own BLAS calls are routed like any others. */
        is_forwarding = !routine_is_lapack(visit->call.signature->routine);
        result = forward(visit);
        is_forwarding = false;
    }
    visit_record(visit);
    pthread_setcancelstate(cancel_state, NULL);
    return result;
}

double dispatch(double first_real, double second_real, ...) {
    struct entry *entry = arrival.entry;
    const void *caller = arrival.caller;
    if (!considered)
        dispatch_reconsider(false);
    const struct signature *signature = &signatures[entry->signature];
    struct visit visit;
    visit.binding = binding_for(entry, caller);
    va_list arguments;
    va_start(arguments, second_real);
    call_read(&visit.call, signature, entry->type, entry->cblas, visit.binding->wide,
              (double[]){first_real, second_real}, arguments);
    va_end(arguments);
    if (is_forwarding && visit.binding->function)
        return forward(&visit);
    int position = call_check(&visit.call);
    if (position == 0)
        return visit_valid(&visit);
    /* The program's error handler may never return, so nothing is held while it runs. */
    if (visit.binding->function || routine_is_lapack(signature->routine))
        return forward(&visit);
    binding_report_bad_argument(entry, position);
    return 0;
}
