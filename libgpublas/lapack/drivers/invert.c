/* The inverse from given factors: getri, potri and trtri. */
#include "lapack/given.h"

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n), thirds = call->at[ARG_uplo] ? triangle_count(call) : 4,
           elements = given_elements(call);
    return (struct description){
        .is_accepted = has_valid_factors(call),
        .operations = ALGEBRA | OPERATION(GETRS),
        .work = work_of(call, (struct cost){thirds * n * n * n / 3, elements, elements, 0.25, 0.3, 1e-6 * n}),
        .least_workspace = {n}};
}

/* A unit diagonal is not written. */
static struct view written_part(struct view a) {
    int64_t skipped = a.unit;
    a.matrix.offset += skipped * (a.lower ? 1 : a.matrix.ld);
    a.rows -= skipped;
    a.columns -= skipped;
    a.unit = false;
    return a;
}

/* Two solves would not give a Hermitian inverse, so potri multiplies the inverse of one triangle by its
 * adjoint. */
static void run(struct job *job, const struct call *call) {
    struct view host = given_matrix(call);
    struct factors factors = upload_factors(job, call, OVERWRITES);
    bool is_cholesky = call->at[ARG_uplo] && !call->at[ARG_diag];
    struct view inverse = invert(job, is_cholesky ? &(struct factors){.left = factors.left} : &factors),
                result = host;
    if (is_cholesky) {
        inverse = times(job, adjoint(job, inverse), inverse);
        job_require_scale(job, norm_from_product(job, times(job, inverse, probes(job, host.rows)), 1));
        host.shape = HERMITIAN;
    }
    result.matrix = inverse.matrix;
    job_output(job, written_part(result), written_part(host));
    job_commit(job);
}

DRIVER(invert);
