/* Solving with a Cholesky factor. */
#include "lapack/driver.h"
#include "lapack/systems.h"

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n), sides = amount(call, ARG_nrhs);
    return (struct description){.is_accepted = letter_is(call, ARG_uplo, "UL") &&
                                               has_matrix(call, ARG_a, n, n) &&
                                               has_matrix(call, ARG_b, n, sides),
                                .operations = ALGEBRA,
                                .work = work_of(call, (struct cost){2 * n * n * sides, n * (n / 2 + sides),
                                                                    n * sides, 0.7, 0.5, 5e-7 * n})};
}

static void run(struct job *job, const struct call *call) {
    struct input a =
        job_input(job, triangle(host_hermitian(call, ARG_a), call_letter(call, ARG_uplo), 'N'), READS);
    struct input b =
        job_input(job, host_matrix(call, ARG_b, a.host.rows, call_integer(call, ARG_nrhs)), OVERWRITES);
    struct factors cholesky = cholesky_factors(call->type, a.device);
    solve_system(job, &cholesky, 'N', &b);
    job_output(job, b.device, b.host);
    job_commit(job);
}

DRIVER(potrs);
