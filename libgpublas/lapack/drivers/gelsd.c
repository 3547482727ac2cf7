/* Least squares of least norm, by the singular value decomposition. */
#include "lapack/driver.h"
#include "lapack/singular.h"

/* A singular value below this many units in the last place of the largest is mostly rounding error. */
static const double UNITS_OF_NOISE = 16;

static struct description describe(const struct call *call) {
    double m = amount(call, ARG_m), n = amount(call, ARG_n), sides = amount(call, ARG_nrhs),
           k = min_real(m, n), longer = max_real(m, n);
    return (struct description){
        .is_accepted = has_matrix(call, ARG_a, m, n) && has_matrix(call, ARG_b, longer, sides),
        .operations = SVD_STEPS,
        .work = work_of(call, (struct cost){2 * k * k * (longer + k / 3) + 4 * (longer + k) * k * sides,
                                            m * (n + sides), longer * sides, 0.12, 0.03, 2e-3 + 30e-6 * k}),
        .host_serial_seconds = 1e-7 * k * k,
        .least_workspace = {HOSTS_LENGTH}};
}

/* If noise could count as rank, LAPACK's own noise must decide, since that is often an exact zero. */
static int64_t find_rank(struct job *job, const struct call *call, const double *values, int64_t count) {
    double noise = UNITS_OF_NOISE * unit_in_last_place(call->type), limit = load_real(call, ARG_rcond);
    int64_t rank = 0;
    limit = limit > 0 && limit < 1 ? limit : 0;
    while (job_is_well(job) && rank < count && values[rank] > values[0] * max_real(limit, noise))
        rank++;
    job_require(job, rank == count || limit >= noise, OUTCOME_SINGULAR);
    return rank;
}

/* x = to inverse(diag(values)) adjoint(from) x, over the first columns. */
static void apply_pseudoinverse(struct job *job, struct view to, const double *values, struct view from,
                                int64_t rank, struct view x) {
    double *inverses = job_host_memory(job, rank * (int64_t)sizeof *inverses);
    for (int64_t i = 0; inverses && i < rank; i++)
        inverses[i] = 1 / values[i];
    struct view y = times(job, diagonal_from(job, inverses, rank),
                          times(job, adjoint(job, columns_of(from, 0, rank)), x));
    multiply(job, 1, columns_of(to, 0, rank), y, 0, x);
}

static void run(struct job *job, const struct call *call) {
    int64_t m = call_integer(call, ARG_m), n = call_integer(call, ARG_n),
            sides = call_integer(call, ARG_nrhs), k = min_int(m, n);
    struct input a = job_input(job, host_matrix(call, ARG_a, m, n), READS),
                 b = job_input(job, host_matrix(call, ARG_b, m, sides), OVERWRITES);
    struct svd svd = decompose(job, &a);
    int64_t rank = find_rank(job, call, svd.values, k);
    struct view x = with_zeros_below(job, b.device, max_int(m, n));
    if (m > n)
        apply_q_checked(job, &svd.qr, true, x);
    apply_pseudoinverse(job, m >= n ? svd.v : svd.u, svd.values, m >= n ? svd.u : svd.v, rank,
                        rows_of(x, 0, k));
    if (m < n)
        apply_q_checked(job, &svd.qr, false, x);
    job_require_scale(job, norm_from_product(job, times(job, x, probes(job, sides)), 1));
    job_output(job, x, host_matrix(call, ARG_b, x.rows, sides));
    if (!job_commit(job))
        return;
    store_reals(call, ARG_s, svd.values, k);
    call_store_integer(call, ARG_rank, 0, rank);
    mark_destroyed(call);
}

DRIVER(gelsd);
