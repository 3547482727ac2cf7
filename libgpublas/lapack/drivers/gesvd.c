/* The singular value decomposition: gesvd and gesdd. */
#include "lapack/driver.h"
#include "lapack/signs.h"
#include "lapack/singular.h"

enum side { LEFT, RIGHT };

/* One side's job in gesvd's letters. With O, gesdd overwrites `a` with the longer vectors, and stores the
 * others. */
static char job_for(const struct call *call, enum side side) {
    if (!call->at[ARG_jobz])
        return call_letter(call, side == LEFT ? ARG_jobu : ARG_jobvt);
    bool is_longer = (amount(call, ARG_m) >= amount(call, ARG_n)) == (side == LEFT);
    return (char)(letter_is(call, ARG_jobz, "O") && !is_longer ? 'S' : call_letter(call, ARG_jobz));
}

/* Where a side's vectors go, as columns. Empty if they are not wanted. */
static struct view destination(const struct call *call, enum side side) {
    char job = job_for(call, side);
    int64_t length = call_integer(call, side == LEFT ? ARG_m : ARG_n);
    int64_t count = job == 'A' ? length : min_int(call_integer(call, ARG_m), call_integer(call, ARG_n));
    if (job == 'N')
        return (struct view){0};
    if (side == LEFT)
        return host_matrix(call, job == 'O' ? ARG_a : ARG_u, length, count);
    return view_transposed(host_matrix(call, job == 'O' ? ARG_a : ARG_vt, count, length),
                           gpublas_type_is_complex(call->type));
}

static bool is_valid(const struct call *call, enum side side) {
    char job = job_for(call, side);
    struct view vectors = destination(call, side);
    return call_integer(call, side == LEFT ? ARG_ldu : ARG_ldvt) >=
               (job == 'A' || job == 'S' ? vectors.rows : 1) &&
           (job == 'A' || job == 'S' || job == 'N' || (job == 'O' && job_for(call, !side) != 'O'));
}

static void settle(const struct call *call) {
    struct view left = destination(call, LEFT), right = destination(call, RIGHT);
    settle_signs(call->type, left.rows ? left : right, left.rows ? right : left);
}

static struct description describe(const struct call *call) {
    double m = amount(call, ARG_m), n = amount(call, ARG_n), k = min_real(m, n), longer = max_real(m, n);
    struct view left = destination(call, LEFT), right = destination(call, RIGHT);
    double out = (double)left.rows * (double)left.columns + (double)right.rows * (double)right.columns;
    return (struct description){
        .is_accepted = has_matrix(call, ARG_a, m, n) && is_valid(call, LEFT) && is_valid(call, RIGHT),
        .operations = SVD_STEPS,
        .work = work_of(call, (struct cost){2 * k * k * (longer + k / 3) + 3.3 * k * out, m * n, out, 0.2,
                                            out ? 0.08 : 0.025, 2e-3 + 30e-6 * k}),
        .host_serial_seconds = (out ? 1.8e-7 : 0.6e-7) * k * k,
        .least_workspace = {HOSTS_LENGTH},
        .settle = out ? settle : NULL};
}

static void run(struct job *job, const struct call *call) {
    int64_t m = call_integer(call, ARG_m), n = call_integer(call, ARG_n);
    bool overwrites = job_for(call, LEFT) == 'O' || job_for(call, RIGHT) == 'O';
    struct input a = job_input(job, host_matrix(call, ARG_a, m, n), overwrites ? OVERWRITES : READS);
    struct svd svd = decompose(job, &a);
    for (enum side side = LEFT; side <= RIGHT; side++) {
        struct view host = destination(call, side);
        if (!host.rows)
            continue;
        struct view vectors = (m >= n) == (side == LEFT) ? long_vectors(job, &svd, view_width(&host)) : svd.v;
        vectors = side == LEFT ? vectors : adjoint(job, vectors);
        job_output(job, vectors.transposed ? copy(job, vectors) : vectors, view_as_stored(host));
    }
    if (!job_commit(job))
        return;
    store_reals(call, ARG_s, svd.values, min_int(m, n));
    if (!overwrites)
        mark_destroyed(call);
}

DRIVER(gesvd);
