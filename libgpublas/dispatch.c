/* A call's journey: describe, route, execute, record. */
#include "dispatch.h"

#include "call/op.h"
#include "execute.h"
#include "host/lapack.h"

_Atomic uint64_t small_volume;

static atomic_bool considered, counts_small_calls;

/* While the host has one of this thread's BLAS calls, the calls that it makes are its own business. */
static _Thread_local struct visit forwarded;
static _Thread_local bool is_forwarding;
static _Thread_local double result;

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

/* LAPACK's own BLAS calls are routed like any others, so it is called from here and not marked as forwarded.
 */
static struct verdict visit_host(struct visit *visit) {
    if (routine_is_lapack(visit->call.signature->routine)) {
        host_lapack(visit->binding, &visit->call);
        visit_record(visit);
        return (struct verdict){0};
    }
    forwarded = *visit;
    call_moved(&forwarded.call, &visit->call);
    is_forwarding = true;
    return (struct verdict){visit->binding->function, 1};
}

/* The program's error handler may never return, so nothing is held while it runs. */
static struct verdict refuse(const struct entry *entry, const struct visit *visit, int position) {
    if (!visit->binding->function && routine_is_lapack(visit->call.signature->routine))
        host_lapack(visit->binding, &visit->call);
    else if (!visit->binding->function)
        binding_report_bad_argument(entry, position);
    return (struct verdict){visit->binding->function, 0};
}

static struct verdict visit_once(struct entry *entry, struct visit *visit) {
    int position = call_check(&visit->call), cancel_state;
    if (position)
        return refuse(entry, visit, position);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    bool done = carry_out(visit);
    if (done)
        visit_record(visit);
    pthread_setcancelstate(cancel_state, NULL);
    if (done && visit->call.signature->routine == GPUBLAS_DOT)
        result = __real__ element_load(entry->type, call_result(&visit->call));
    return done ? (struct verdict){0} : visit_host(visit);
}

struct verdict dispatch(struct entry *entry, const void *caller, ...) {
    if (!considered)
        dispatch_reconsider(false);
    struct visit visit;
    visit.binding = binding_for(entry, caller);
    if (is_forwarding && visit.binding->function)
        return (struct verdict){visit.binding->function, 0};
    va_list arguments;
    va_start(arguments, caller);
    call_read(&visit.call, &signatures[entry->signature], entry->type, entry->cblas, visit.binding->wide,
              arguments);
    va_end(arguments);
    result = 0;
    return visit_once(entry, &visit);
}

void dispatch_return(int ticket) {
    if (!ticket)
        return;
    is_forwarding = false;
    visit_record(&forwarded);
}

double dispatch_result(void) {
    return result;
}
