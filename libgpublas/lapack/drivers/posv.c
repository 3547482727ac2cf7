/* Solving a positive definite system. */
#include "lapack/driver.h"
#include "lapack/systems.h"

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n), sides = amount(call, ARG_nrhs), elements = n * (n / 2 + sides);
    return (struct description){.is_accepted = letter_is(call, ARG_uplo, "UL") &&
                                               has_matrix(call, ARG_a, n, n) &&
                                               has_matrix(call, ARG_b, n, sides),
                                .operations = cholesky_steps(call->type),
                                .work = work_of(call, (struct cost){n * n * (n / 3 + 2 * sides), elements,
                                                                    elements, 0.7, 0.5, 1e-6 * n})};
}

static void run(struct job *job, const struct call *call) {
    struct input a = job_input(job, host_hermitian(call, ARG_a), OVERWRITES);
    struct input b =
        job_input(job, host_matrix(call, ARG_b, a.host.rows, call_integer(call, ARG_nrhs)), OVERWRITES);
    struct factors cholesky = factor_cholesky(job, &a);
    solve_system(job, &cholesky, 'N', &b);
    job_output(job, a.device, a.host);
    job_output(job, b.device, b.host);
    job_commit(job);
}

DRIVER(posv);
