/* A LAPACK call as a program would make it, and its check by residuals. */
#ifndef TESTS_SYSTEM_H
#define TESTS_SYSTEM_H

#include "harness.h"
#include "problem.h"

/* ORGQR and SYEVD stand for ungqr and heevd in the complex types. */
enum solver { GETRF, GETRS, GESV, GETRI, POTRF, POTRS, POSV, GEQRF, ORGQR, SYEVD, SOLVERS };

struct system {
    enum solver solver;
    char type, uplo, trans, job;
    enum spelling spelling;
    int64_t m, n, k, right_sides, padding;
    bool asks_for_workspace; /* or else passes the least that LAPACK allows */
    /* From `system_fill`. `original` is the matrix before the host factored it for a routine that takes
     * factors. `vector` is tau or the eigenvalues. */
    struct matrix original, a, b, vector, old_a, old_b;
    int64_t *pivots, info;
};

/* Such as "zheevd". */
const char *system_name(const struct system *system);

/* The triangle of `a` that the routine reads, or 0 for all of it. */
char system_triangle(const struct system *system);

/* Change what you like, then call `system_fill`. */
struct system system_random(enum solver solver, char type, int64_t smallest, int64_t largest);

/* Well-conditioned operands, with NaN wherever the routine must not read. Selects `backend` afterwards and
 * resets the counters. */
void system_fill(struct system *system, const char *backend);

void system_call(struct system *system);

/* Makes the call on the host, and selects `backend` again. */
void system_call_on_host(struct system *system, const char *backend);

/* Some checks hand the factors to the host, so look at the counters first. */
void system_assert_right(const struct system *system, const char *backend);

/* The counter of this routine. The host's LAPACK makes calls of its own, which are counted beside it. */
gpublas_counter system_counter(const struct system *system);

struct system system_copy(const struct system *system);
void system_destroy(struct system *system);

#endif
