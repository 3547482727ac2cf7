/* Solving with LU factors. */
#include "lapack/driver.h"
#include "lapack/systems.h"

static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n), sides = amount(call, ARG_nrhs);
    return (struct description){
        .is_accepted = letter_is(call, ARG_trans, "NTC") && has_matrix(call, ARG_a, n, n) &&
                       has_matrix(call, ARG_b, n, sides),
        .operations = ALGEBRA | OPERATION(GETRS),
        .work =
            work_of(call, (struct cost){2 * n * n * sides, n * (n + sides), n * sides, 0.7, 0.5, 5e-7 * n})};
}

static void run(struct job *job, const struct call *call) {
    int64_t n = call_integer(call, ARG_n);
    int64_t *pivots = read_pivots(job, call, n);
    struct input a = job_input(job, host_matrix(call, ARG_a, n, n), READS);
    struct input b = job_input(job, host_matrix(call, ARG_b, n, call_integer(call, ARG_nrhs)), OVERWRITES);
    struct factors lu = lu_factors(a.device, pivots);
    solve_system(job, &lu, call_letter(call, ARG_trans), &b);
    job_output(job, b.device, b.host);
    job_commit(job);
}

DRIVER(getrs);
