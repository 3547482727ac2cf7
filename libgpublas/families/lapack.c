/* The family of LAPACK routines, each of which has a driver in lapack/drivers. */
#include "family.h"
#include "lapack/driver.h"
#include "route/cost.h"

static struct description describe(const struct context *context) {
    return driver_of(context->call.routine)->describe(&context->call);
}

static int check(const struct context *context) {
    struct description description = describe(context);
    return description.is_accepted &&
                   workspace_suffices(&context->call, context->binding.function, description.least_workspace)
               ? 0
               : LEFT_TO_HOST;
}

static struct demand demand(const struct context *context) {
    struct description description = describe(context);
    return (struct demand){.work = description.work,
                           .operations = description.run_streamed ? OPERATION(GEMM) | OPERATION(TRSM)
                                                                  : description.operations,
                           .fewest_flops = 2 * SMALL_VOLUME,
                           .host_seconds = cost_on_host(&description.work) + description.host_serial_seconds,
                           .has_free_signs = description.settle};
}

static bool run(struct context *context) {
    const struct call *call = &context->call;
    const struct device_set *devices = &context->route.devices;
    if (context->route.target != ON_DEVICE)
        return false;
    struct description description = describe(context);
    context->outcome =
        listed_device_runs(&devices->devices[0]->listed, call->type, description.operations)
            ? job_run(call, devices->devices[0], &description.work, driver_of(call->routine)->run)
            : OUTCOME_UNSUPPORTED;
    if (description.run_streamed &&
        (context->outcome == OUTCOME_UNSUPPORTED || context->outcome == OUTCOME_NO_MEMORY))
        context->outcome = description.run_streamed(call, devices, context->binding.blas);
    if (!outcome_is_done(context->outcome))
        return false;
    workspace_report_lengths(call, context->binding.function, description.least_workspace);
    call_store_integer(call, ARG_info, 0, 0);
    return true;
}

/* On a machine where no device could have done the call, the host's result stays as it is. */
static void conclude(const struct context *context) {
    if (context->route.depends_on_timing && context->demand.has_free_signs &&
        call_integer(&context->call, ARG_info) == 0 && devices_may_have_solver())
        describe(context).settle(&context->call);
}

const struct family lapack_family = {small_volume, true, check, demand, run, conclude};
