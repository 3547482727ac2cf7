/* Householder QR factorization. */
#include "lapack/driver.h"
#include "lapack/qr.h"

static struct description describe(const struct call *call) {
    double m = amount(call, ARG_m), n = amount(call, ARG_n), k = min_real(m, n);
    return (struct description){.is_accepted = has_matrix(call, ARG_a, m, n),
                                .operations = QR_STEPS,
                                .work = work_of(call, (struct cost){2 * k * k * (max_real(m, n) - k / 3),
                                                                    m * n, m * n, 0.2, 0.3, 6e-6 * k}),
                                .least_workspace = {n}};
}

static void run(struct job *job, const struct call *call) {
    struct input a = job_input(
        job, host_matrix(call, ARG_a, call_integer(call, ARG_m), call_integer(call, ARG_n)), OVERWRITES);
    struct reflectors qr = factor_qr(job, a.device, a.norm);
    job_output(job, a.device, a.host);
    job_output(job, qr.tau, host_matrix(call, ARG_tau, qr.tau.rows, 1));
    job_commit(job);
}

DRIVER(geqrf);
