#include "lapack/spectrum.h"

/* With less, the noise is rounded away in a matrix whose elements are all alike. */
static const double NOISE_UNITS = 2;

/* The noise has a norm of a few units in the last place of this one. It is a Hankel matrix, which is
 * symmetric, has full rank, and takes only a vector on the host. */
static void add_noise(struct job *job, struct view a, double norm) {
    struct view numbers = job_host_matrix(job, a.rows + a.columns, 1);
    fill_at_random(job_type(job), numbers, 1);
    struct view noise =
        view_dense((gpublas_matrix){.memory = numbers.matrix.memory, .ld = 1}, a.rows, a.columns);
    double size = NOISE_UNITS * unit_in_last_place(job_type(job)) * power_of_two_above(norm) /
                  (double)max_int(a.rows, 16);
    add(job, size, job_send(job, noise), 1, a);
}

static bool is_ascending(const double *values, int64_t count) {
    for (int64_t i = 1; values && i < count; i++)
        if (!(values[i - 1] <= values[i]))
            return false;
    return values;
}

/* Works in place on the vectors, and checks that A V = V diag(values) with V orthonormal. */
static bool attempt(struct job *job, struct spectrum *spectrum, struct view a, double norm) {
    int64_t n = a.rows;
    struct view v = spectrum->vectors;
    gpublas_reals values = job_reals(job, n);
    if (!job_try_step(job, (gpublas_step){GPUBLAS_SYEVD, .syevd = {'L', n, v.matrix, values}}))
        return false;
    spectrum->values = job_fetch_reals(job, values, n);
    return is_ascending(spectrum->values, n) && has_orthonormal_columns(job, v) &&
           maps_columns(job, a, v, v, spectrum->values, norm);
}

/* cuSOLVER goes wrong when what remains of the matrix during its reduction is tiny, as with low rank. Noise
 * at the level of rounding prevents that, and is backward stable. */
struct spectrum diagonalize(struct job *job, struct view a, double norm) {
    struct spectrum spectrum = {.vectors = copy(job, a)};
    if (attempt(job, &spectrum, a, norm))
        return spectrum;
    job_note_remedy(job);
    add(job, 1, a, 0, spectrum.vectors);
    add_noise(job, spectrum.vectors, norm);
    job_require(job, attempt(job, &spectrum, a, norm), OUTCOME_INACCURATE);
    return spectrum;
}
