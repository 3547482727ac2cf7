#include "lapack/hermitian.h"

#include "lapack/signs.h"

static void settle(const struct call *call) {
    int64_t n = call_integer(call, ARG_n);
    settle_signs(call->type,
                 call->at[ARG_found] ? host_matrix(call, ARG_z, n, call_integer(call, ARG_found))
                                     : host_matrix(call, ARG_a, n, n),
                 (struct view){0});
}

/* The routines with an integer workspace divide and conquer. */
struct description describe_hermitian(const struct call *call, double vectors, double further_flops) {
    double n = amount(call, ARG_n), wanted = letter_is(call, ARG_jobz, "V") ? vectors : 0,
           flops = 4 * n * n * n / 3 + 10 * n * n * wanted / 3;
    bool divides = call->at[ARG_liwork], is_complex = gpublas_type_is_complex(call->type);
    double real_work = wanted ? 1 + 6 * n + 2 * n * n : 2 * n + 1,
           complex_work = wanted ? 2 * n + n * n : n + 1;
    /* The device always finds all vectors. */
    double device_efficiency = 0.15 * flops / (14 * n * n * n / 3 + 1);
    return (struct description){
        .is_accepted = letter_is(call, ARG_jobz, "NV") && letter_is(call, ARG_uplo, "UL") &&
                       has_matrix(call, ARG_a, n, n),
        .operations = SPECTRUM_STEPS,
        .work = work_of(call, (struct cost){flops + further_flops, n * n, n * wanted, wanted ? 0.2 : 0.1,
                                            device_efficiency, 1e-3 + 12e-6 * n}),
        .host_serial_seconds = 0.4e-7 * n * (n + wanted) + (divides ? 0 : 1e-9 * n * n * wanted),
        .least_workspace = {divides ? (is_complex ? complex_work : real_work) : (is_complex ? 2 : 3) * n - 1,
                            wanted ? 1 + 5 * n + 2 * n * n : n, wanted ? 3 + 5 * n : 1},
        .settle = wanted ? settle : NULL};
}

struct input upload_hermitian(struct job *job, const struct call *call) {
    return job_input(job, host_hermitian(call, ARG_a),
                     IN_FULL | (letter_is(call, ARG_jobz, "V") ? OVERWRITES : READS));
}

void commit_spectrum(struct job *job, const struct call *call, struct spectrum spectrum) {
    struct view a = general(host_hermitian(call, ARG_a));
    if (letter_is(call, ARG_jobz, "V"))
        job_output(job, spectrum.vectors, a);
    if (!job_commit(job))
        return;
    store_reals(call, ARG_w, spectrum.values, a.rows);
    if (!letter_is(call, ARG_jobz, "V"))
        mark_destroyed(call);
}
