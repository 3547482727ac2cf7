/* All or some eigenvalues and eigenvectors of a Hermitian matrix: syevr and heevr. The device finds them all.
 */
#include "lapack/hermitian.h"

static bool has_valid_range(const struct call *call) {
    if (letter_is(call, ARG_range, "I"))
        return amount(call, ARG_il) >= 1 && amount(call, ARG_il) <= amount(call, ARG_iu) &&
               amount(call, ARG_iu) <= amount(call, ARG_n);
    return letter_is(call, ARG_range, "A") ||
           (letter_is(call, ARG_range, "V") &&
            load_real(call, ARG_lower_bound) < load_real(call, ARG_upper_bound));
}

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n);
    struct description description = describe_hermitian(
        call, letter_is(call, ARG_range, "I") ? amount(call, ARG_iu) - amount(call, ARG_il) + 1 : n, 0);
    description.is_accepted &=
        has_valid_range(call) && amount(call, ARG_ldz) >= (letter_is(call, ARG_jobz, "V") ? n : 1);
    description.least_workspace[WORK] = (gpublas_type_is_complex(call->type) ? 2 : 26) * n;
    description.least_workspace[RWORK] = 24 * n;
    description.least_workspace[IWORK] = 10 * n;
    return description;
}

static int64_t count_up_to(const double *values, int64_t n, double limit) {
    int64_t count = 0;
    while (count < n && values[count] <= limit)
        count++;
    return count;
}

static void run(struct job *job, const struct call *call) {
    struct input a = job_input(job, host_hermitian(call, ARG_a), IN_FULL);
    struct spectrum spectrum = diagonalize(job, a.device, a.norm);
    int64_t n = a.host.rows, first = 0, end = n;
    bool has_vectors = letter_is(call, ARG_jobz, "V"), is_by_value = letter_is(call, ARG_range, "V");
    if (letter_is(call, ARG_range, "I"))
        first = call_integer(call, ARG_il) - 1, end = call_integer(call, ARG_iu);
    if (is_by_value && job_is_well(job))
        first = count_up_to(spectrum.values, n, load_real(call, ARG_lower_bound)),
        end = count_up_to(spectrum.values, n, load_real(call, ARG_upper_bound));
    if (has_vectors)
        job_output(job, columns_of(spectrum.vectors, first, end - first),
                   host_matrix(call, ARG_z, n, end - first));
    if (!job_commit(job))
        return;
    store_reals(call, ARG_w, spectrum.values + first, end - first);
    call_store_integer(call, ARG_found, 0, end - first);
    mark_destroyed(call);
    /* LAPACK gives the vectors' supports only when all are asked for. Ours are full. */
    for (int64_t i = 0; has_vectors && !is_by_value && end - first == n && i < 2 * n; i++)
        call_store_integer(call, ARG_isuppz, i, i % 2 ? n : 1);
}

DRIVER(syevr);
