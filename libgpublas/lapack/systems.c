#include "lapack/systems.h"

#include <float.h>

struct factors lu_factors(struct view a, int64_t *pivots) {
    int64_t order = min_int(a.rows, a.columns);
    return (struct factors){triangle(columns_of(a, 0, order), 'L', 'U'),
                            triangle(rows_of(a, 0, order), 'U', 'N'), pivots, 0};
}

struct factors cholesky_factors(gpublas_type type, struct view a) {
    struct view stored = triangle(a, a.lower ? 'L' : 'U', 'N'),
                other = view_transposed(stored, gpublas_type_is_complex(type));
    return (struct factors){a.lower ? stored : other, a.lower ? other : stored, NULL, 0};
}

bool are_pivots(const int64_t *pivots, int64_t count, int64_t rows) {
    for (int64_t i = 0; pivots && i < count; i++)
        if (pivots[i] <= i || pivots[i] > rows)
            return false;
    return pivots;
}

/* The matrix times z, but for the row exchanges. */
static struct view factors_times(struct job *job, const struct factors *factors, struct view z) {
    return times(job, factors->left, factors->right.rows ? times(job, factors->right, z) : z);
}

struct factors factor_lu(struct job *job, const struct input *a) {
    int64_t m = a->device.rows, n = a->device.columns, count = min_int(m, n);
    struct view z = probes(job, n), az = times(job, a->device, z);
    gpublas_int64s pivots = job_integers(job, count);
    job_step(job, (gpublas_step){GPUBLAS_GETRF, .getrf = {m, n, a->device.matrix, pivots}}, OUTCOME_SINGULAR);
    struct factors factors = lu_factors(a->device, NULL);
    struct view product = factors_times(job, &factors, z);
    factors.pivots = job_fetch_integers(job, pivots, count);
    factors.norm = a->norm;
    job_require(job, are_pivots(factors.pivots, count, m), OUTCOME_INACCURATE);
    struct view got = job_fetch(job, product), wanted = job_fetch(job, az);
    exchange_rows(job_type(job), wanted, factors.pivots, count, false);
    job_require(job, agree(job_type(job), got, wanted, max_int(m, n), a->norm), OUTCOME_INACCURATE);
    return factors;
}

struct factors factor_cholesky(struct job *job, const struct input *a) {
    int64_t n = a->device.rows;
    struct view z = probes(job, n), az = times(job, a->device, z);
    job_step(job, (gpublas_step){GPUBLAS_POTRF, .potrf = {a->device.lower ? 'L' : 'U', n, a->device.matrix}},
             OUTCOME_SINGULAR);
    struct factors factors = cholesky_factors(job_type(job), a->device);
    factors.norm = a->norm;
    job_require(job, agree_on_device(job, factors_times(job, &factors, z), az, n, a->norm),
                OUTCOME_INACCURATE);
    return factors;
}

struct factors factors_transposed(gpublas_type type, struct factors factors, char trans) {
    bool conjugates = trans == 'C' && gpublas_type_is_complex(type);
    struct view left = view_transposed(factors.left, conjugates),
                right = view_transposed(factors.right, conjugates);
    if (trans != 'N') {
        factors.left = right.rows ? right : left;
        factors.right = right.rows ? left : right;
    }
    return factors;
}

static void apply_inverse(struct job *job, const struct factors *factors, char trans, struct view x) {
    struct factors triangles = factors_transposed(job_type(job), *factors, trans);
    if (factors->pivots) {
        char letter = view_letter(&triangles.left);
        gpublas_int64s pivots = job_send_integers(job, factors->pivots, x.rows);
        job_step(job,
                 (gpublas_step){GPUBLAS_GETRS,
                                .getrs = {letter, x.rows, x.columns, factors->left.matrix, x.matrix, pivots}},
                 OUTCOME_INACCURATE);
        return;
    }
    solve_left(job, triangles.left, x);
    if (triangles.right.rows)
        solve_left(job, triangles.right, x);
}

/* Probes that bring each column of b to the same size. A column that is next to nothing is left so. */
static struct view column_weights(struct job *job, const struct input *b) {
    double smallest = gpublas_type_is_double(job_type(job)) ? DBL_MIN / DBL_EPSILON : FLT_MIN / FLT_EPSILON;
    struct view weights = host_probes(job, b->device.columns);
    double *factors = b->column_norms ? job_host_memory(job, weights.rows * (int64_t)sizeof *factors) : NULL;
    for (int64_t j = 0; factors && j < weights.rows; j++)
        factors[j] = 1 / (b->column_norms[j] > smallest ? b->column_norms[j] : b->norm);
    scale_rows(job_type(job), weights, factors);
    return job_send(job, weights);
}

double factors_norm(struct job *job, const struct factors *factors) {
    int64_t n = factors->left.rows;
    return factors->norm ? factors->norm
                         : norm_from_product(job, factors_times(job, factors, probes(job, n)), n);
}

void solve_system(struct job *job, const struct factors *factors, char trans, const struct input *b) {
    gpublas_type type = job_type(job);
    int64_t n = b->device.rows;
    struct factors triangles = factors_transposed(job_type(job), *factors, trans);
    struct view weights = column_weights(job, b), bw = times(job, b->device, weights);
    apply_inverse(job, factors, trans, b->device);
    struct view xw = times(job, b->device, weights);
    if (trans != 'N' && factors->pivots) {
        struct view on_host = job_fetch(job, xw);
        exchange_rows(type, on_host, factors->pivots, n, false);
        xw = job_send(job, on_host);
    }
    struct view got = job_fetch(job, factors_times(job, &triangles, xw)), wanted = job_fetch(job, bw);
    exchange_rows(type, wanted, trans == 'N' ? factors->pivots : NULL, n, false);
    /* The norm only widens the bound, and can cost a product. */
    job_require(job,
                agree(type, got, wanted, n, 0) ||
                    agree(type, got, wanted, n,
                          factors_norm(job, &triangles) * largest_element(type, job_fetch(job, xw))),
                OUTCOME_INACCURATE);
}

/* Solving for the transpose makes X A - I the small residual. */
struct view invert(struct job *job, const struct factors *factors) {
    gpublas_type type = job_type(job);
    int64_t n = factors->left.rows;
    struct view y = diagonal_matrix(job, n, n, 1);
    apply_inverse(job, factors, 'C', y);
    struct view x = copy(job, adjoint(job, y)), z = host_probes(job, n), on_device = job_send(job, z);
    struct view az = job_fetch(job, factors_times(job, factors, on_device));
    exchange_rows(type, az, factors->pivots, n, true);
    double scale = norm_from_product(job, times(job, x, on_device), n) * largest_element(type, az);
    job_require(job, agree(type, job_fetch(job, times(job, x, job_send(job, az))), z, n, scale),
                OUTCOME_INACCURATE);
    return x;
}

void store_pivots(const struct call *call, const int64_t *pivots, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        call_store_integer(call, ARG_ipiv, i, pivots[i]);
}
