/* Checks a factorization by applying both sides of its equation to a random vector. */
#include "system.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_VECTORS = 16 };

/* Vectors live until the check ends. */
struct check {
    const struct system *system;
    int64_t length;
    precise *vectors;
    int count;
};

static precise *new_vector(struct check *check) {
    assert_true(check->count < MOST_VECTORS);
    return check->vectors + check->length * check->count++;
}

static precise *random_vector(struct check *check, int64_t length) {
    precise *vector = new_vector(check);
    for (int64_t i = 0; i < length; i++)
        vector[i] = random_between(0, 1) ? 1 + random_real() / 2 : -1 + random_real() / 2;
    return vector;
}

/* A form is G for general, U or L for a triangle, 1 for the unit lower one, or H for Hermitian. */
static precise element(const struct check *check, const struct matrix *a, char form, int64_t i, int64_t j) {
    if (form == 'H')
        return is_in_triangle(check->system->uplo, i, j) ? matrix_get(a, 0, i, j)
                                                         : conjl(matrix_get(a, 0, j, i));
    if (form == '1' && i <= j)
        return i == j;
    return is_in_triangle(form, i, j) ? matrix_get(a, 0, i, j) : 0;
}

static precise *times(struct check *check, const struct matrix *a, char form, char trans, const precise *x) {
    precise *y = new_vector(check);
    for (int64_t j = 0; j < a->columns; j++)
        for (int64_t i = 0; i < a->rows; i++) {
            precise value = element(check, a, form, i, j);
            if (trans == 'N')
                y[i] += value * x[j];
            else
                y[j] += (trans == 'C' ? conjl(value) : value) * x[i];
        }
    return y;
}

static precise *original_times(struct check *check, char trans, const precise *x) {
    return times(check, &check->system->original, system_triangle(check->system) ? 'H' : 'G', trans, x);
}

static void demand(const struct system *s, bool holds, const char *what) {
    if (!holds)
        fail_msg("%s spelling=%d uplo=%c trans=%c job=%c m=%d n=%d k=%d nrhs=%d padding=%d info=%d: %s",
                 system_name(s), s->spelling, s->uplo, s->trans, s->job, (int)s->m, (int)s->n, (int)s->k,
                 (int)s->right_sides, (int)s->padding, (int)s->info, what);
}

/* The matrices are well conditioned, so errors are measured against the result itself. */
static void demand_close(const struct check *check, const precise *got, const precise *wanted,
                         const char *what) {
    long double size = 0;
    for (int64_t i = 0; i < check->length; i++)
        size = fmaxl(size, magnitude(wanted[i]));
    size *= (100 + 20 * sqrtl(check->length)) * epsilon_of_type(check->system->type);
    for (int64_t i = 0; i < check->length; i++)
        demand(check->system, magnitude(got[i] - wanted[i]) <= size, what);
}

static void check_lu(struct check *check) {
    const struct system *s = check->system;
    precise *x = random_vector(check, s->n), *wanted = original_times(check, 'N', x);
    for (int64_t i = 0; i < s->m && i < s->n; i++) {
        demand(s, s->pivots[i] > i && s->pivots[i] <= s->m, "a pivot is out of range");
        precise held = wanted[i];
        wanted[i] = wanted[s->pivots[i] - 1];
        wanted[s->pivots[i] - 1] = held;
    }
    demand_close(check, times(check, &s->a, '1', 'N', times(check, &s->a, 'U', 'N', x)), wanted,
                 "L U is not P A");
}

static void check_cholesky(struct check *check) {
    const struct system *s = check->system;
    precise *x = random_vector(check, s->n),
            *half = times(check, &s->a, s->uplo, s->uplo == 'U' ? 'N' : 'C', x);
    demand_close(check, times(check, &s->a, s->uplo, s->uplo == 'U' ? 'C' : 'N', half),
                 original_times(check, 'N', x), "the factor's square is not A");
}

static void check_solution(struct check *check) {
    const struct system *s = check->system;
    precise *x = random_vector(check, s->right_sides);
    demand_close(
        check,
        original_times(check, (char)(s->solver == GETRS ? s->trans : 'N'), times(check, &s->b, 'G', 'N', x)),
        times(check, &s->old_b, 'G', 'N', x), "A X is not B");
}

static void check_inverse(struct check *check) {
    precise *x = random_vector(check, check->system->n);
    demand_close(check, times(check, &check->system->a, 'G', 'N', original_times(check, 'N', x)), x,
                 "X A is not I");
}

static void check_orthonormal(struct check *check, const struct matrix *q) {
    precise *x = random_vector(check, q->columns);
    demand_close(check, times(check, q, 'G', 'C', times(check, q, 'G', 'N', x)), x, "Q is not orthonormal");
}

static void check_qr(struct check *check, const struct matrix *q, const struct matrix *r, int64_t columns) {
    precise *x = random_vector(check, columns);
    check_orthonormal(check, q);
    demand_close(check, times(check, q, 'G', 'N', times(check, r, 'U', 'N', x)),
                 original_times(check, 'N', x), "Q R is not A");
}

static void check_reflectors(struct check *check, const char *backend) {
    const struct system *s = check->system;
    struct system next = system_copy(s);
    next.solver = ORGQR;
    next.n = next.k = s->vector.rows;
    system_call_on_host(&next, backend);
    struct matrix q = next.a;
    q.columns = next.n;
    check_qr(check, &q, &s->a, s->n);
    system_destroy(&next);
}

static void check_eigenvectors(struct check *check) {
    const struct system *s = check->system;
    precise *x = random_vector(check, s->n), *scaled = new_vector(check);
    for (int64_t i = 0; i < s->n; i++)
        scaled[i] = matrix_get(&s->vector, 0, i, 0) * x[i];
    check_orthonormal(check, &s->a);
    demand_close(check, times(check, &s->a, 'G', 'N', scaled),
                 original_times(check, 'N', times(check, &s->a, 'G', 'N', x)), "A Z is not Z W");
}

static void check_eigenvalues(struct check *check, const char *backend) {
    const struct system *s = check->system;
    struct system host = system_copy(s);
    matrix_destroy(&host.a);
    host.a = matrix_copy(&s->original);
    host.job = 'N';
    system_call_on_host(&host, backend);
    const precise one = 1;
    demand_close(check, times(check, &s->vector, 'G', 'N', &one), times(check, &host.vector, 'G', 'N', &one),
                 "the eigenvalues are not the host's");
    system_destroy(&host);
}

void system_assert_right(const struct system *s, const char *backend) {
    struct check check = {.system = s, .length = s->m > s->n ? s->m : s->n};
    check.length = s->right_sides > check.length ? s->right_sides : check.length;
    precise *vectors = check.vectors = calloc(MOST_VECTORS * check.length, sizeof *vectors);
    bool fills_square = s->solver == SYEVD && s->job == 'V';
    demand(s, s->info == 0, "info is not 0");
    demand(s, matrix_same_outside(&s->a, &s->old_a, (char)(fills_square ? 0 : system_triangle(s))),
           "wrote outside A");
    demand(s, matrix_same_outside(&s->b, &s->old_b, 0), "wrote outside B");
    if (s->solver == GETRF || s->solver == GESV)
        check_lu(&check);
    if (s->solver == POTRF || s->solver == POSV)
        check_cholesky(&check);
    if (s->b.columns && s->solver != GETRI)
        check_solution(&check);
    if (s->solver == GETRI)
        check_inverse(&check);
    if (s->solver == GEQRF)
        check_reflectors(&check, backend);
    if (s->solver == ORGQR)
        check_qr(&check, &s->a, &s->old_a, s->k);
    if (s->solver == SYEVD)
        check_eigenvalues(&check, backend);
    if (fills_square)
        check_eigenvectors(&check);
    free(vectors);
}
