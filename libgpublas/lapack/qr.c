#include "lapack/qr.h"

struct reflectors reflect(struct job *job, struct view a) {
    struct reflectors qr = {a, job_matrix(job, min_int(a.rows, a.columns), 1)};
    job_step(job, (gpublas_step){GPUBLAS_GEQRF, .geqrf = {a.rows, a.columns, a.matrix, qr.tau.matrix}},
             OUTCOME_INACCURATE);
    return qr;
}

static void apply_q(struct job *job, const struct reflectors *qr, bool adjoint_of_q, struct view x) {
    struct view q = adjoint_of_q ? adjoint(job, qr->a) : qr->a;
    gpublas_step step = {GPUBLAS_ORMQR, .ormqr = {view_letter(&q), x.rows, x.columns, qr->tau.rows,
                                                  qr->a.matrix, qr->tau.matrix, x.matrix}};
    job_step(job, step, OUTCOME_INACCURATE);
}

void apply_q_checked(struct job *job, const struct reflectors *qr, bool adjoint_of_q, struct view x) {
    struct view z = probes(job, x.columns), wanted = times(job, x, z);
    apply_q(job, qr, adjoint_of_q, x);
    apply_q(job, qr, adjoint_of_q, wanted);
    job_require(job, agree_on_device(job, times(job, x, z), wanted, x.rows, 0), OUTCOME_INACCURATE);
}

struct view q_times(struct job *job, const struct reflectors *qr, struct view x) {
    struct view y = with_zeros_below(job, x, qr->a.rows);
    apply_q(job, qr, false, y);
    return y;
}

static double length_of_column(gpublas_type type, struct view host, int64_t column) {
    double squares = 0;
    for (int64_t i = 0; i < host.rows; i++) {
        scalar value = view_load(&host, type, i, column);
        squares += __real__(value * conjugate(value));
    }
    return square_root(squares);
}

/* Applying Q is the slow part, so it is done once, to R z and to plain probes side by side. The probes keep
 * their lengths if Q is orthogonal. */
struct reflectors factor_qr(struct job *job, struct view a, double norm) {
    gpublas_type type = job_type(job);
    int64_t order = max_int(a.rows, a.columns);
    struct view z = probes(job, a.columns), az = times(job, a, z);
    struct reflectors qr = reflect(job, a);
    struct view plain = host_probes(job, qr.tau.rows), both = job_matrix(job, qr.tau.rows, 2 * PROBES);
    add(job, 1, times(job, upper_factor(&qr), z), 0, columns_of(both, 0, PROBES));
    add(job, 1, job_send(job, plain), 0, columns_of(both, PROBES, PROBES));
    struct view got = job_fetch(job, q_times(job, &qr, both)), wanted = job_fetch(job, az);
    bool is_right = job_is_well(job) && agree(type, columns_of(got, 0, PROBES), wanted, order, norm);
    for (int j = 0; j < PROBES && is_right; j++)
        is_right = __builtin_fabs(length_of_column(type, got, PROBES + j) / length_of_column(type, plain, j) -
                                  1) <= error_allowed(type, order);
    job_require(job, is_right, OUTCOME_INACCURATE);
    return qr;
}

void expand_q(struct job *job, struct view a, struct view tau) {
    job_step(job, (gpublas_step){GPUBLAS_ORGQR, .orgqr = {a.rows, a.columns, tau.rows, a.matrix, tau.matrix}},
             OUTCOME_INACCURATE);
}
