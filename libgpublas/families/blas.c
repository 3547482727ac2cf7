/* The three families whose calls are BLAS operations: level 3, batches and dot products. */
#include "call/op.h"
#include "family.h"
#include "host/run.h"
#include "host/threads.h"
#include "offload/offload.h"
#include "route/cost.h"

#include <math.h>

static int check(const struct context *context) {
    return call_check(&context->call);
}

static struct demand demand_of_operations(const struct context *context) {
    struct demand demand = {.operations = OPERATION(GEMM), .fewest_flops = 2 * SMALL_VOLUME};
    gpublas_op op;
    for (struct cursor cursor = {0}; call_next(&context->call, &cursor, &op);) {
        work_add(&demand.work, op_work(&op));
        demand.needs_host |= op.transa == 'R' || op.transb == 'R';
    }
    return demand;
}

static struct demand demand_of_batch(const struct context *context) {
    struct demand demand = demand_of_operations(context);
    gpublas_op op;
    demand.fewest_flops = 0;
    for (struct cursor cursor = {0}; call_next(&context->call, &cursor, &op);) {
        struct work work = op_work(&op);
        demand.host_seconds += cost_on_host(&work);
        demand.threads_seconds += threads_can_multiply(&op) ? cost_on_threads(&work) : cost_on_host(&work);
    }
    /* A host with batches, as MKL is, has threads and small kernels of its own for them, and better ones. */
    if (context->binding.function) {
        demand.host_seconds = min_real(demand.host_seconds, demand.threads_seconds / 2);
        demand.threads_seconds = 0;
    }
    return demand;
}

/* From these lengths on, threads repay their waking in a dot product. OpenBLAS's ddot has threads of its own,
 * which win while the vectors fit their caches. */
static uint64_t long_dot(gpublas_type type) {
    return type == GPUBLAS_S ? 1 << 21 : 1 << 23;
}

/* By length alone, so that the sum does not depend on the machine's load or the thread count. */
static struct demand demand_of_dot(const struct context *context) {
    struct demand demand = demand_of_operations(context);
    demand.fewest_flops = 2 * (double)long_dot(context->call.type);
    demand.prefers_threads = true;
    return demand;
}

static bool is_left_to_host(const struct context *context) {
    const struct route *route = &context->route;
    return route->target == ON_HOST && !route->library && context->binding.function &&
           route->reason != REASON_TRIVIAL;
}

static struct blas *cpu_library(const struct context *context) {
    return context->route.library ? context->route.library : context->binding.blas;
}

/* After a failure, the remaining groups of a batch go to the host. */
static bool run_products(struct context *context) {
    const struct route *route = &context->route;
    if (is_left_to_host(context))
        return false;
    double left_to_threads = 0;
    gpublas_op op;
    for (struct cursor cursor = {0}; call_next(&context->call, &cursor, &op);) {
        struct work work = op_work(&op);
        if (op_is_empty(&op))
            continue;
        if (op_only_scales(&op))
            host_scale(&op);
        else if (route->target == ON_DEVICE && !context->outcome)
            context->outcome = offload_level3(&op, &route->devices, context->binding.blas);
        else if (route->target == ON_THREADS && threads_can_multiply(&op))
            left_to_threads += cost_on_one_thread(&work);
        else
            host_run(cpu_library(context), &op);
    }
    if (left_to_threads > 0)
        threads_multiply(&context->call, left_to_threads);
    return true;
}

static bool run_dot(struct context *context) {
    const struct route *route = &context->route;
    gpublas_op op;
    if (is_left_to_host(context))
        return false;
    if (!call_next(&context->call, &(struct cursor){0}, &op) || op_is_empty(&op))
        return true;
    if (route->target == ON_HOST) {
        host_run(cpu_library(context), &op);
        return true;
    }
    if (route->target == ON_DEVICE)
        context->outcome = offload_dot(&op, route->devices.devices[0]);
    else
        threads_dot(&op);
    /* NumPy warns from the exception flags, which only the calling thread can raise. A dot can be redone. */
    if (context->binding.function && !isfinite(result_value(op.type, context->call.result)))
        context->outcome = OUTCOME_NOT_FINITE;
    return context->outcome != OUTCOME_NOT_FINITE;
}

const struct family level3_family = {small_volume,         true,         check,
                                     demand_of_operations, run_products, nothing_to_conclude};
const struct family batch_family = {small_volume,    true,         check,
                                    demand_of_batch, run_products, nothing_to_conclude};
const struct family dot_family = {long_dot, true, check, demand_of_dot, run_dot, nothing_to_conclude};
