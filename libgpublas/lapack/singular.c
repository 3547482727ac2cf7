#include "lapack/singular.h"

#include "lapack/polar.h"

static bool is_right(struct job *job, const struct svd *svd, struct view a, double norm) {
    int64_t n = a.rows;
    for (int64_t i = 0; i < n && svd->values; i++)
        if (!(svd->values[i] >= (i + 1 < n ? svd->values[i + 1] : 0)))
            return false;
    return svd->values && has_orthonormal_columns(job, svd->v) && has_orthonormal_columns(job, svd->u) &&
           maps_columns(job, a, svd->v, svd->u, svd->values, norm);
}

static bool try_step(struct job *job, struct svd *svd, gpublas_routine method, struct view a, double norm) {
    int64_t n = a.rows;
    gpublas_reals values = job_reals(job, n);
    svd->u = job_matrix(job, n, n);
    svd->v = job_matrix(job, n, n);
    if (!job_try_step(job, (gpublas_step){method, .gesvd = {n, copy(job, a).matrix, svd->u.matrix,
                                                            svd->v.matrix, values}}))
        return false;
    svd->v = method == GPUBLAS_GESVD ? adjoint(job, svd->v) : svd->v;
    svd->values = job_fetch_reals(job, values, n);
    return is_right(job, svd, a, norm);
}

/* QR completes the columns that have no length to an orthonormal basis, and leaves the others but for their
 * signs. */
static void complete_basis(struct job *job, struct svd *svd) {
    int64_t n = svd->u.rows;
    struct reflectors qr = reflect(job, svd->u);
    struct view diagonal = job_fetch(job, copy(job, diagonal_of(svd->u)));
    double *signs = job_host_memory(job, n * (int64_t)sizeof *signs);
    for (int64_t j = 0; signs && j < n; j++)
        signs[j] = __real__ view_load(&diagonal, job_type(job), 0, j) < 0 ? -1 : 1;
    expand_q(job, svd->u, qr.tau);
    svd->v = times(job, svd->v, diagonal_from(job, signs, n));
}

/* A = P H, and H's eigenvectors are V. They are taken of -H, whose ascending order is the one wanted. */
static bool try_polar(struct job *job, struct svd *svd, struct view a, double norm) {
    struct view polar = polar_factor(job, a, norm), h = times(job, adjoint(job, polar), a);
    add(job, -0.5, copy(job, adjoint(job, h)), -0.5, h);
    struct spectrum spectrum = diagonalize(job, h, norm);
    for (int64_t i = 0; i < a.rows && spectrum.values; i++)
        spectrum.values[i] = max_real(-spectrum.values[i], 0);
    svd->values = spectrum.values;
    svd->v = spectrum.vectors;
    svd->u = times(job, polar, spectrum.vectors);
    complete_basis(job, svd);
    return is_right(job, svd, a, norm);
}

/* The quick step gives up on a matrix that is close to singular. Our own polar decomposition does not, and
 * the plain step is the surest and by far the slowest. */
struct svd decompose(struct job *job, const struct input *a) {
    struct svd svd = {0};
    bool is_wide = a->device.rows < a->device.columns;
    struct view square = is_wide ? copy(job, adjoint(job, a->device)) : a->device;
    double norm = a->norm;
    if (square.rows > square.columns) {
        norm = is_wide ? norm_from_product(job, times(job, square, probes(job, square.columns)), square.rows)
                       : norm;
        svd.qr = factor_qr(job, square, norm);
        square = times(job, upper_factor(&svd.qr), diagonal_matrix(job, square.columns, square.columns, 1));
        norm = norm_from_product(job, times(job, square, probes(job, square.rows)), square.rows);
    }
    if (try_step(job, &svd, GPUBLAS_GESVDP, square, norm))
        return svd;
    job_note_remedy(job);
    job_require(job, try_polar(job, &svd, square, norm) || try_step(job, &svd, GPUBLAS_GESVD, square, norm),
                OUTCOME_INACCURATE);
    return svd;
}

struct view long_vectors(struct job *job, const struct svd *svd, int64_t columns) {
    int64_t n = svd->u.rows;
    if (!svd->qr.a.rows)
        return svd->u;
    struct view vectors = diagonal_matrix(job, svd->qr.a.rows, columns, 1);
    add(job, 1, svd->u, 0, view_part(vectors, (struct region){0, 0, n, n}));
    apply_q_checked(job, &svd->qr, false, vectors);
    return vectors;
}
