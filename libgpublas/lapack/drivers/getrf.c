/* LU factorization with partial pivoting. */
#include "lapack/driver.h"
#include "lapack/systems.h"

static struct description describe(const struct call *call) {
    double m = amount(call, ARG_m), n = amount(call, ARG_n), k = min_real(m, n);
    return (struct description){.is_accepted = has_matrix(call, ARG_a, m, n),
                                .operations = ALGEBRA | OPERATION(GETRF),
                                .work = work_of(call, (struct cost){k * k * (max_real(m, n) - k / 3), m * n,
                                                                    m * n, 0.7, 0.5, 3e-6 * k})};
}

static void run(struct job *job, const struct call *call) {
    int64_t m = call_integer(call, ARG_m), n = call_integer(call, ARG_n);
    struct input a = job_input(job, host_matrix(call, ARG_a, m, n), OVERWRITES);
    struct factors lu = factor_lu(job, &a);
    job_output(job, a.device, a.host);
    if (job_commit(job))
        store_pivots(call, lu.pivots, min_int(m, n));
}

DRIVER(getrf);
