/* Solving a general system. */
#include "lapack/driver.h"
#include "lapack/systems.h"

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n), sides = amount(call, ARG_nrhs), elements = n * (n + sides);
    return (struct description){
        .is_accepted = has_matrix(call, ARG_a, n, n) && has_matrix(call, ARG_b, n, sides),
        .operations = ALGEBRA | OPERATION(GETRF) | OPERATION(GETRS),
        .work = work_of(call,
                        (struct cost){2 * n * n * (n / 3 + sides), elements, elements, 0.7, 0.5, 3e-6 * n})};
}

static void run(struct job *job, const struct call *call) {
    int64_t n = call_integer(call, ARG_n);
    struct input a = job_input(job, host_matrix(call, ARG_a, n, n), OVERWRITES);
    struct input b = job_input(job, host_matrix(call, ARG_b, n, call_integer(call, ARG_nrhs)), OVERWRITES);
    struct factors lu = factor_lu(job, &a);
    solve_system(job, &lu, 'N', &b);
    job_output(job, a.device, a.host);
    job_output(job, b.device, b.host);
    if (job_commit(job))
        store_pivots(call, lu.pivots, n);
}

DRIVER(gesv);
