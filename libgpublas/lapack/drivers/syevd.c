/* All eigenvalues and eigenvectors of a Hermitian matrix: syevd and heevd. */
#include "lapack/driver.h"
#include "lapack/spectrum.h"

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n);
    bool has_vectors = letter_is(call, ARG_jobz, "V"), is_complex = gpublas_type_is_complex(call->type);
    double real_work = has_vectors ? 1 + 6 * n + 2 * n * n : 2 * n + 1,
           complex_work = has_vectors ? 2 * n + n * n : n + 1;
    return (struct description){
        .is_accepted = letter_is(call, ARG_jobz, "NV") && letter_is(call, ARG_uplo, "UL") &&
                       has_matrix(call, ARG_a, n, n),
        .operations = SPECTRUM_STEPS,
        .work = work_of(call,
                        (struct cost){(has_vectors ? 14 : 4) * n * n * n / 3, n * n, has_vectors ? n * n : n,
                                      has_vectors ? 0.2 : 0.1, has_vectors ? 0.15 : 0.04, 15e-6 * n}),
        .least_workspace = {is_complex ? complex_work : real_work, has_vectors ? 1 + 5 * n + 2 * n * n : n,
                            has_vectors ? 3 + 5 * n : 1}};
}

static void run(struct job *job, const struct call *call) {
    bool has_vectors = letter_is(call, ARG_jobz, "V");
    struct input a =
        job_input(job, host_hermitian(call, ARG_a), IN_FULL | (has_vectors ? OVERWRITES : READS));
    struct spectrum spectrum = diagonalize(job, a.device, a.norm);
    if (has_vectors)
        job_output(job, spectrum.vectors, general(a.host));
    if (job_commit(job))
        store_reals(call, ARG_w, spectrum.values, a.host.rows);
}

DRIVER(syevd);
