/* The inverse from LU factors. */
#include "lapack/driver.h"
#include "lapack/systems.h"

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n);
    return (struct description){
        .is_accepted = has_matrix(call, ARG_a, n, n),
        .operations = ALGEBRA | OPERATION(GETRS),
        .work = work_of(call, (struct cost){4 * n * n * n / 3, n * n, n * n, 0.25, 0.3, 1e-6 * n}),
        .least_workspace = {n}};
}

static void run(struct job *job, const struct call *call) {
    int64_t n = call_integer(call, ARG_n);
    struct view host = host_matrix(call, ARG_a, n, n);
    job_require(job, !has_zero_on_diagonal(call->type, host), OUTCOME_SINGULAR);
    int64_t *pivots = read_pivots(job, call, n);
    struct factors lu = lu_factors(job_input(job, host, OVERWRITES).device, pivots);
    job_output(job, invert(job, &lu), host);
    job_commit(job);
}

DRIVER(getri);
