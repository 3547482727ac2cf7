/* Forming Q from reflectors: orgqr and ungqr. */
#include "lapack/driver.h"
#include "lapack/qr.h"

static struct description describe(const struct call *call) {
    double m = amount(call, ARG_m), n = amount(call, ARG_n), k = amount(call, ARG_k);
    double flops = 4 * m * n * k - 2 * (m + n) * k * k + 4 * k * k * k / 3;
    return (struct description){.is_accepted = has_matrix(call, ARG_a, m, n) && k >= 1 && k <= n && n <= m,
                                .operations = QR_STEPS,
                                .work =
                                    work_of(call, (struct cost){flops, m * k, m * n, 0.25, 0.4, 2e-6 * k}),
                                .least_workspace = {n}};
}

/* Q is compared with the reflectors' own action, since those need not have come from geqrf. */
static void run(struct job *job, const struct call *call) {
    int64_t m = call_integer(call, ARG_m), n = call_integer(call, ARG_n), k = call_integer(call, ARG_k);
    struct input a = job_input(job, host_matrix(call, ARG_a, m, k), OVERWRITES);
    struct reflectors qr = {a.device, job_send(job, host_matrix(call, ARG_tau, k, 1))};
    struct view z = probes(job, n), wanted = q_times(job, &qr, z),
                q = k == n ? a.device : diagonal_matrix(job, m, n, 0);
    if (k < n)
        add(job, 1, a.device, 0, columns_of(q, 0, k));
    expand_q(job, q, qr.tau);
    job_require(job, agree_on_device(job, times(job, q, z), wanted, m, 1), OUTCOME_INACCURATE);
    job_output(job, q, host_matrix(call, ARG_a, m, n));
    job_commit(job);
}

DRIVER(orgqr);
