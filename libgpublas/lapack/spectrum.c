#include "lapack/spectrum.h"

#include <math.h>

/* With less, the noise is rounded away in a matrix whose elements are all alike. */
static const double NOISE_UNITS = 2;

/* The noise is a Hankel matrix, which is symmetric, has full rank, and takes only a vector on the host. */
void add_noise(struct job *job, struct view a, double norm) {
    struct view numbers = job_host_matrix(job, a.rows + a.columns, 1);
    fill_at_random(job_type(job), numbers, 1);
    struct view noise =
        view_dense((gpublas_matrix){.memory = numbers.matrix.memory, .ld = 1}, a.rows, a.columns);
    /* Rounded to a power of two, because the norm's last bits depend on the order of its sum. */
    int exponent;
    frexp(norm, &exponent);
    double size =
        ldexp(NOISE_UNITS * unit_in_last_place(job_type(job)) / (double)max_int(a.rows, 16), exponent);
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
    if (!job_step(job, (gpublas_step){GPUBLAS_SYEVD, .syevd = {'L', n, v.matrix, values}}))
        return false;
    spectrum->values = job_fetch_reals(job, values, n);
    struct view scaled = host_probes(job, n);
    scale_rows(job_type(job), scaled, spectrum->values);
    struct view avz = times(job, a, times(job, v, probes(job, n)));
    return is_ascending(spectrum->values, n) && has_orthonormal_columns(job, v) &&
           agree_on_device(job, times(job, v, job_send(job, scaled)), avz, n, norm);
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
