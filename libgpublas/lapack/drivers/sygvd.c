/* The generalized Hermitian eigenproblem: sygv, sygvd, hegv and hegvd. With B = L L', the first kind is the
 * plain problem of inverse(L) A inverse(L'), and the other two that of L' A L. */
#include "lapack/hermitian.h"
#include "lapack/systems.h"

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n);
    struct description description =
        describe_hermitian(call, n, (letter_is(call, ARG_jobz, "V") ? 7 : 4) * n * n * n / 3);
    description.is_accepted &=
        amount(call, ARG_itype) >= 1 && amount(call, ARG_itype) <= 3 && has_matrix(call, ARG_b, n, n);
    description.operations |= cholesky_steps(call->type);
    return description;
}

static struct view solved(struct job *job, struct view t, struct view x) {
    solve_system(job, &(struct factors){.left = t}, 'N', &(struct input){.device = x});
    return x;
}

static struct view reduce_from_left(struct job *job, int64_t kind, struct view lower, struct view x) {
    return kind == 1 ? solved(job, lower, x) : times(job, adjoint(job, lower), x);
}

static void run(struct job *job, const struct call *call) {
    int64_t kind = call_integer(call, ARG_itype), n = call_integer(call, ARG_n);
    struct input a = upload_hermitian(job, call), b = job_input(job, host_hermitian(call, ARG_b), OVERWRITES);
    struct factors cholesky = factor_cholesky(job, &b);
    struct view half = copy(job, adjoint(job, reduce_from_left(job, kind, cholesky.left, a.device)));
    struct view c = reduce_from_left(job, kind, cholesky.left, half);
    add(job, 1, adjoint(job, c), 0, a.device);
    add(job, 0.5, a.device, 0.5, c);
    double norm = norm_from_product(job, times(job, c, probes(job, n)), n);
    job_require_scale(job, norm);
    struct spectrum spectrum = diagonalize(job, c, norm);
    if (letter_is(call, ARG_jobz, "V"))
        spectrum.vectors = kind == 3 ? times(job, cholesky.left, spectrum.vectors)
                                     : solved(job, cholesky.right, spectrum.vectors);
    job_output(job, b.device, b.host);
    commit_spectrum(job, call, spectrum);
}

DRIVER(sygvd);
