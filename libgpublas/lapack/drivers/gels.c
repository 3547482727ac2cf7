/* Least squares, or the solution of least norm, for a matrix of full rank. */
#include "lapack/driver.h"
#include "lapack/qr.h"
#include "lapack/systems.h"

static struct description describe(const struct call *call) {
    double m = amount(call, ARG_m), n = amount(call, ARG_n), sides = amount(call, ARG_nrhs),
           k = min_real(m, n), longer = max_real(m, n);
    double elements = m * n + longer * sides;
    return (struct description){
        .is_accepted = letter_is(call, ARG_trans, gpublas_type_is_complex(call->type) ? "NC" : "NT") &&
                       has_matrix(call, ARG_a, m, n) && has_matrix(call, ARG_b, longer, sides),
        .operations = QR_STEPS,
        .work = work_of(call, (struct cost){2 * k * k * (longer - k / 3) + (4 * longer - k) * k * sides,
                                            elements, elements, 0.2, 0.25, 9e-6 * k}),
        .least_workspace = {k + max_real(k, sides)}};
}

/* A wide matrix's LQ factors, which LAPACK leaves in `a`, are the adjoint of its adjoint's QR factors. */
static void run(struct job *job, const struct call *call) {
    int64_t m = call_integer(call, ARG_m), n = call_integer(call, ARG_n),
            sides = call_integer(call, ARG_nrhs), k = min_int(m, n);
    bool is_plain = letter_is(call, ARG_trans, "N"), is_overdetermined = is_plain == (m >= n);
    struct input a = job_input(job, host_matrix(call, ARG_a, m, n), OVERWRITES);
    struct input b = job_input(job, host_matrix(call, ARG_b, is_plain ? m : n, sides), OVERWRITES);
    struct reflectors qr = factor_qr(job, m >= n ? a.device : copy(job, adjoint(job, a.device)), a.norm);
    struct view x = with_zeros_below(job, b.device, max_int(m, n));
    b.device = rows_of(x, 0, k);
    if (is_overdetermined)
        apply_q_checked(job, &qr, true, x);
    solve_system(job, &(struct factors){.left = upper_factor(&qr)}, is_overdetermined ? 'N' : 'C', &b);
    if (!is_overdetermined)
        apply_q_checked(job, &qr, false, x);
    if (m < n)
        add(job, 1, adjoint(job, qr.a), 0, a.device);
    job_output(job, a.device, a.host);
    job_output(job, x, host_matrix(call, ARG_b, x.rows, sides));
    job_commit(job);
}

DRIVER(gels);
