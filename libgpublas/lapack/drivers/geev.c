/* The general eigenproblem: geev and geevx. Left vectors, condition numbers and balancing are left to the
 * host. */
#include "lapack/driver.h"
#include "lapack/general.h"
#include "lapack/signs.h"

/* How much larger than its column a row may be, or the other way round, in a matrix that needs no balancing.
 */
static const double LARGEST_IMBALANCE = 32;

static struct view wanted_vectors(const struct call *call) {
    int64_t n = call_integer(call, ARG_n);
    return letter_is(call, ARG_jobvr, "V") ? host_matrix(call, ARG_vr, n, n) : (struct view){0};
}

static void settle(const struct call *call) {
    settle_general_spectrum(call->type, call_integer(call, ARG_n), call->at[ARG_w], call->at[ARG_wi],
                            wanted_vectors(call));
}

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n);
    bool has_vectors = letter_is(call, ARG_jobvr, "V");
    return (struct description){
        .is_accepted = letter_is(call, ARG_jobvl, "N") && letter_is(call, ARG_jobvr, "NV") &&
                       has_matrix(call, ARG_a, n, n) &&
                       (!call->at[ARG_sense] ||
                        (letter_is(call, ARG_sense, "N") && letter_is(call, ARG_balanc, "NPSB"))) &&
                       amount(call, ARG_ldvl) >= 1 && amount(call, ARG_ldvr) >= (has_vectors ? n : 1),
        .operations = GENERAL_STEPS,
        .work = work_of(call, (struct cost){(has_vectors ? 26 : 10) * n * n * n, 2 * n * n, 2 * n * n, 0.7,
                                            has_vectors ? 0.05 : 0.02, 10e-3 + 200e-6 * n}),
        .host_serial_seconds = (has_vectors ? 5e-7 : 3.5e-7) * n * n,
        .least_workspace = {4 * n},
        .settle = settle};
}

/* Balancing can give LAPACK many more digits of an eigenvalue than a check by norms would ask for. It also
 * finds the values that a row or column of zeros isolates. */
static bool needs_balancing(struct job *job, struct view host) {
    const scalar *columns = absolute_sums(job, host), *rows = absolute_sums(job, adjoint(job, host));
    for (int64_t i = 0; columns && rows && i < host.rows && host.rows > 1; i++) {
        double diagonal = absolute(view_load(&host, job_type(job), i, i));
        double smaller = min_real(__real__ columns[i], __real__ rows[i]);
        if (smaller == diagonal ||
            max_real(__real__ columns[i], __real__ rows[i]) > LARGEST_IMBALANCE * smaller)
            return true;
    }
    return false;
}

static void store_results(const struct call *call, const scalar *values, double norm) {
    int64_t n = call_integer(call, ARG_n), size = type_size(call->type);
    for (int64_t j = 0; j < n; j++) {
        element_store(call->type, (char *)call->at[ARG_w] + j * size, values[j]);
        if (call->at[ARG_wi])
            element_store(call->type, (char *)call->at[ARG_wi] + j * size, __imag__ values[j]);
        if (call->at[ARG_scale])
            element_store(type_real(call->type),
                          (char *)call->at[ARG_scale] + j * type_size(type_real(call->type)), 1);
    }
    if (!call->at[ARG_scale])
        return;
    call_store_integer(call, ARG_ilo, 0, 1);
    call_store_integer(call, ARG_ihi, 0, n);
    store_reals(call, ARG_abnrm, &norm, 1);
}

static void run(struct job *job, const struct call *call) {
    int64_t n = call_integer(call, ARG_n);
    struct view vectors = wanted_vectors(call);
    bool leaves_schur_form = call->at[ARG_balanc] && vectors.rows;
    struct input a = job_input(job, host_matrix(call, ARG_a, n, n), leaves_schur_form ? OVERWRITES : READS);
    job_require(job, letter_is(call, ARG_balanc, "N") || !needs_balancing(job, a.host), OUTCOME_UNSUPPORTED);
    double norm = call->at[ARG_abnrm] ? exact_norm(job, a.host) : a.norm;
    struct general_spectrum spectrum = diagonalize_general(job, a.device, a.norm);
    if (leaves_schur_form)
        job_output(job, schur_form(job, a.device, a.norm, &spectrum), a.host);
    job_output(job, spectrum.vectors, vectors);
    if (!job_commit(job))
        return;
    store_results(call, spectrum.values, norm);
    if (!leaves_schur_form)
        mark_destroyed(call);
}

DRIVER(geev);
