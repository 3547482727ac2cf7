/* Solving with given factors: getrs, potrs and trtrs. */
#include "lapack/streamed.h"

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n), sides = amount(call, ARG_nrhs), elements = given_elements(call);
    return (struct description){
        .is_accepted = (!call->at[ARG_trans] || letter_is(call, ARG_trans, "NTC")) &&
                       has_valid_factors(call) && has_matrix(call, ARG_b, n, sides),
        .operations = ALGEBRA | OPERATION(GETRS),
        .work = work_of(call, (struct cost){triangle_count(call) * n * n * sides, elements + n * sides,
                                            n * sides, 0.7, 0.5, 5e-7 * n}),
        .run_streamed = solve_streamed};
}

static void run(struct job *job, const struct call *call) {
    struct factors factors = upload_factors(job, call, READS);
    struct input b = job_input(
        job, host_matrix(call, ARG_b, call_integer(call, ARG_n), call_integer(call, ARG_nrhs)), OVERWRITES);
    solve_system(job, &factors, given_trans(call), &b);
    job_output(job, b.device, b.host);
    job_commit(job);
}

DRIVER(solve);
