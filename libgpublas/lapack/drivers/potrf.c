/* Cholesky factorization. */
#include "lapack/driver.h"
#include "lapack/systems.h"

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n);
    return (struct description){
        .is_accepted = letter_is(call, ARG_uplo, "UL") && has_matrix(call, ARG_a, n, n),
        .operations = cholesky_steps(call->type),
        .work = work_of(call, (struct cost){n * n * n / 3, n * n / 2, n * n / 2, 0.7, 0.5, 0.8e-6 * n})};
}

static void run(struct job *job, const struct call *call) {
    struct input a = job_input(job, host_hermitian(call, ARG_a), OVERWRITES);
    factor_cholesky(job, &a);
    job_output(job, a.device, a.host);
    job_commit(job);
}

DRIVER(potrf);
