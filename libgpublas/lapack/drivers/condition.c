/* Estimating the reciprocal condition number from given factors: gecon, pocon and trcon. The method is
 * Hager's with Higham's refinements, as in LAPACK, so the estimates agree. */
#include "lapack/given.h"

#include <math.h>
#include <string.h>

enum { MOST_ITERATIONS = 5, USUAL_SOLVES = 6 };

/* LAPACK's careful solves use one thread, and read each triangle twice. */
static struct description describe(const struct call *call) {
    double n = amount(call, ARG_n), elements = given_elements(call),
           read = USUAL_SOLVES * triangle_count(call) * n * n / 2;
    return (struct description){
        .is_accepted = (!call->at[ARG_norm] || letter_is(call, ARG_norm, "1OI")) && has_valid_factors(call) &&
                       (!call->at[ARG_anorm] ||
                        (isfinite(load_real(call, ARG_anorm)) && load_real(call, ARG_anorm) > 0)),
        .operations = ALGEBRA,
        .work = work_of(call, (struct cost){2 * read, elements, 0, 1, 0.005, 3e-3 + 3e-6 * n}),
        .host_serial_seconds = 1e-10 * read * (double)type_size(call->type)};
}

struct estimating {
    struct job *job;
    struct factors factors;
    bool is_of_adjoint;
    struct view x; /* on the host */
    double estimate;
    const void *witness; /* the solution that has given it */
};

static scalar at(const struct estimating *e, int64_t i) {
    return view_load(&e->x, job_type(e->job), i, 0);
}

static void set(const struct estimating *e, int64_t i, scalar value) {
    view_store(&e->x, job_type(e->job), i, 0, value);
}

/* Replaces x by the inverse, or its adjoint, times x. Returns the 1-norm of that. */
static double solve(struct estimating *e, bool with_adjoint) {
    struct input b = {.host = e->x, .device = job_send(e->job, e->x)};
    solve_system(e->job, &e->factors, with_adjoint != e->is_of_adjoint ? 'C' : 'N', &b);
    e->x = job_fetch(e->job, b.device);
    double norm = 0;
    for (int64_t i = 0; i < e->x.rows; i++)
        norm += absolute(at(e, i));
    return norm;
}

/* The column of the inverse that the gradient at x points to, or `last` if that is as good. */
static int64_t steepest_column(struct estimating *e, int64_t last) {
    for (int64_t i = 0; i < e->x.rows; i++)
        set(e, i, at(e, i) == 0 ? 1 : at(e, i) / absolute(at(e, i)));
    solve(e, true);
    int64_t best = max_int(last, 0);
    for (int64_t i = 0; i < e->x.rows; i++)
        best = absolute(at(e, i)) > absolute(at(e, best)) ? i : best;
    return best;
}

/* Solves for an x of this 1-norm, and returns whether that has raised the estimate of the inverse's norm. */
static bool try_vector(struct estimating *e, double length) {
    double estimate = solve(e, false) / length;
    struct view kept = job_host_matrix(e->job, e->x.rows, 1);
    if (!kept.rows || !(estimate > e->estimate))
        return false;
    e->estimate = estimate;
    e->witness = memcpy(kept.matrix.memory, e->x.matrix.memory, kept.rows * type_size(job_type(e->job)));
    return true;
}

static void estimate_inverse(struct estimating *e) {
    int64_t n = e->x.rows;
    for (int64_t i = 0; i < e->x.rows; i++)
        set(e, i, 1 / (double)n);
    bool has_risen = try_vector(e, 1);
    for (int64_t iteration = 1, last = -1, column;
         iteration < MOST_ITERATIONS && has_risen && (column = steepest_column(e, last)) != last;
         iteration++, last = column) {
        for (int64_t i = 0; i < e->x.rows; i++)
            set(e, i, i == column);
        has_risen = try_vector(e, 1);
    }
    for (int64_t i = 0; i < e->x.rows; i++)
        set(e, i, (i % 2 ? -1 : 1) * (1 + (double)i / (double)max_int(n - 1, 1)));
    try_vector(e, 1.5 * (double)n);
}

static void run(struct job *job, const struct call *call) {
    int64_t n = call_integer(call, ARG_n), bytes = n * type_size(call->type);
    struct estimating estimating = {job, upload_factors(job, call, READS), letter_is(call, ARG_norm, "I"),
                                    .x = job_host_matrix(job, n, 1)};
    estimating.factors.norm = factors_norm(job, &estimating.factors);
    struct view a = estimating.is_of_adjoint ? adjoint(job, given_matrix(call)) : given_matrix(call);
    double norm = call->at[ARG_anorm] ? load_real(call, ARG_anorm) : exact_norm(job, a);
    estimate_inverse(&estimating);
    job_require_scale(job, estimating.estimate);
    if (!job_commit(job) || !estimating.witness)
        return;
    store_reals(call, ARG_rcond, &(double){1 / estimating.estimate / norm}, 1);
    /* LAPACK's own latdf reads it there. */
    memcpy((char *)call->at[ARG_work] + bytes, estimating.witness, bytes);
}

DRIVER(condition);
