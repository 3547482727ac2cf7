/* The family of LAPACK routines, each of which has a driver in lapack/drivers. */
#include "family.h"
#include "lapack/driver.h"
#include "lapack/workspace.h"

static int check(const struct context *context) {
    struct description description = driver_of(context->call.routine)->describe(&context->call);
    return description.is_accepted &&
                   workspace_suffices(&context->call, context->binding.function, description.least_workspace)
               ? 0
               : LEFT_TO_HOST;
}

static struct demand demand(const struct context *context) {
    struct description description = driver_of(context->call.routine)->describe(&context->call);
    return (struct demand){
        .work = description.work, .operations = description.operations, .fewest_flops = 2 * SMALL_VOLUME};
}

static bool run(struct context *context) {
    const struct call *call = &context->call;
    const struct driver *driver = driver_of(call->routine);
    if (context->route.target != ON_DEVICE)
        return false;
    context->outcome = job_run(call, context->route.devices.devices[0], &context->demand.work, driver->run);
    if (!outcome_is_done(context->outcome))
        return false;
    workspace_report_lengths(call, context->binding.function, driver->describe(call).least_workspace);
    call_store_integer(call, ARG_info, 0, 0);
    return true;
}

const struct family lapack_family = {small_volume, true, check, demand, run, nothing_to_conclude};
