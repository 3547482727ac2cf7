/* The definitions of the level-3 routines, an element at a time, in long double. */
#include "problem.h"

#include "random.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Multiplications spent on one result before its elements are only sampled. */
static const double FULL_CHECK_WORK = 1.5e6;
enum { FEWEST_SAMPLES = 48, MOST_NON_FINITE_SAMPLES = 2000 };

struct sum {
    precise value;
    long double size; /* of the terms, which bounds the rounding error */
};

static void add_product(struct sum *sum, precise a, precise b) {
    sum->value += a * b;
    sum->size += magnitude(a) * magnitude(b);
}

static precise transposed_get(const struct matrix *matrix, int64_t item, char trans, int64_t i, int64_t j) {
    precise value = trans == 'N' ? matrix_get(matrix, item, i, j) : matrix_get(matrix, item, j, i);
    return trans == 'C' ? conjl(value) : value;
}

static precise symmetric_get(const struct problem *p, int64_t i, int64_t j) {
    if (p->routine == HEMM && i == j)
        return creall(matrix_get(&p->a, 0, i, i));
    return transposed_get(&p->a, 0,
                          is_in_triangle(p->uplo, i, j) ? 'N'
                          : p->routine == HEMM          ? 'C'
                                                        : 'T',
                          i, j);
}

/* op(A) x, or x op(A), with the zeros left out. */
static struct sum triangular_product(const struct problem *p, const struct matrix *x, int64_t i, int64_t j) {
    struct sum sum = {0};
    for (int64_t l = 0; l < p->k; l++) {
        int64_t row = p->side == 'L' ? i : l, column = p->side == 'L' ? l : j;
        precise other = p->side == 'L' ? matrix_get(x, 0, l, j) : matrix_get(x, 0, i, l);
        if (p->transa == 'N' ? is_in_triangle(p->uplo, row, column) : is_in_triangle(p->uplo, column, row))
            add_product(
                &sum, row == column && p->diag == 'U' ? 1 : transposed_get(&p->a, 0, p->transa, row, column),
                other);
    }
    return sum;
}

static void add_rank_term(struct sum *sum, const struct problem *p, precise alpha, const struct matrix *x,
                          const struct matrix *y, int64_t i, int64_t j) {
    bool hermitian = p->routine == HERK || p->routine == HER2K;
    for (int64_t l = 0; l < p->k; l++) {
        precise right = transposed_get(y, 0, p->transa, j, l);
        add_product(sum, alpha * transposed_get(x, 0, p->transa, i, l), hermitian ? conjl(right) : right);
    }
}

static struct sum product(const struct problem *p, int64_t item, int64_t i, int64_t j) {
    struct sum sum = {0};
    if (p->routine == SYRK || p->routine == HERK)
        add_rank_term(&sum, p, p->alpha, &p->a, &p->a, i, j);
    else if (p->routine == SYR2K || p->routine == HER2K) {
        add_rank_term(&sum, p, p->alpha, &p->a, &p->b, i, j);
        add_rank_term(&sum, p, p->routine == HER2K ? conjl(p->alpha) : p->alpha, &p->b, &p->a, i, j);
    } else
        for (int64_t l = 0; l < p->k; l++)
            if (p->routine != SYMM && p->routine != HEMM)
                add_product(&sum, p->alpha * transposed_get(&p->a, item, p->transa, i, l),
                            transposed_get(&p->b, item, p->transb, l, j));
            else if (p->side == 'L')
                add_product(&sum, p->alpha * symmetric_get(p, i, l), matrix_get(&p->b, 0, l, j));
            else
                add_product(&sum, p->alpha * matrix_get(&p->b, 0, i, l), symmetric_get(p, l, j));
    return sum;
}

static bool is_finite(precise value) {
    return isfinite(creall(value)) && isfinite(cimagl(value));
}

static bool agrees(const struct problem *p, precise got, struct sum wanted) {
    if (!is_finite(wanted.value))
        return !is_finite(got);
    return isfinite(wanted.size) &&
           magnitude(got - wanted.value) <= (8 + 2 * sqrtl(p->k)) * epsilon_of_type(p->type) * wanted.size;
}

/* A solve is judged by its residual, element by element, which substitution keeps small on any matrix. */
static bool is_right(const struct problem *p, int64_t item, int64_t i, int64_t j) {
    precise got = matrix_get(&p->c, item, i, j), old = matrix_get(&p->old_c, item, i, j);
    bool real_diagonal = (p->routine == HERK || p->routine == HER2K) && i == j;
    if (p->routine == TRMM || p->routine == TRSM) {
        if (p->alpha == 0)
            return got == 0;
        struct sum sum = triangular_product(p, p->routine == TRSM ? &p->c : &p->old_c, i, j);

        if (p->routine == TRSM)
            return agrees(p, p->alpha * old, sum);
        return agrees(p, got, (struct sum){p->alpha * sum.value, magnitude(p->alpha) * sum.size});
    }
    if ((p->alpha == 0 || p->k == 0) && p->beta == 1)
        return memcmp(matrix_at(&p->c, item, i, j), matrix_at(&p->old_c, item, i, j),
                      size_of_type(p->type)) == 0;
    struct sum sum = p->alpha == 0 ? (struct sum){0} : product(p, item, i, j);
    if (p->beta != 0)
        add_product(&sum, p->beta, real_diagonal ? creall(old) : old);
    return agrees(p, got, sum) && (!real_diagonal || cimagl(got) == 0);
}

static const char *describe(const struct problem *p, const char *what, int64_t item, int64_t i, int64_t j) {
    static _Thread_local char text[400];
    snprintf(text, sizeof text,
             "%c%s api=%d spelling=%d side=%c uplo=%c trans=%c%c diag=%c m=%" PRId64 " n=%" PRId64
             " k=%" PRId64 " batch=%" PRId64 " padding=%" PRId64 " alpha=%Lg%+Lgi beta=%Lg%+Lgi: %s (%" PRId64
             ", %" PRId64 ") of matrix %" PRId64,
             p->type, routine_names[p->routine], p->api, p->spelling, p->side, p->uplo, p->transa, p->transb,
             p->diag, p->m, p->n, p->k, p->batch, p->padding, creall(p->alpha), cimagl(p->alpha),
             creall(p->beta), cimagl(p->beta), what, i, j, item);
    return text;
}

static int64_t rows_in(const struct problem *p, int64_t item) {
    int64_t group = 0;
    while (group + 1 < p->groups && item >= group_start(p->batch, p->groups, group + 1))
        group++;
    return group_rows(p->m, max_int(p->groups, 1), group);
}

/* Elements are numbered down the columns, through the whole batch. Gives NULL for one that is passed over,
 * and an empty text for one that is right. */
static const char *element_fault(const struct problem *p, char uplo, int64_t number,
                                 bool only_if_not_finite) {
    int64_t i = number % p->m, j = number / p->m % p->n, item = number / p->m / p->n;
    if (!is_in_triangle(uplo, i, j) || i >= rows_in(p, item) ||
        (only_if_not_finite && is_finite(matrix_get(&p->c, item, i, j))))
        return NULL;
    return is_right(p, item, i, j) ? "" : describe(p, "wrong at", item, i, j);
}

const char *problem_fault(const struct problem *p) {
    char uplo = writes_one_triangle(p->routine) ? p->uplo : 0;
    if (!matrix_same_outside(&p->c, &p->old_c, uplo))
        return describe(p, "wrote outside the output, which starts at", 0, 0, 0);
    int64_t count = p->m * p->n * p->batch;
    int64_t one_in =
        min_int((int64_t)((double)count * (double)p->k / FULL_CHECK_WORK), count / FEWEST_SAMPLES);
    const char *fault = NULL;
    for (int64_t number = count - 1; number >= 0 && !(fault && *fault);
         number -= random_between(1, 2 * one_in + 1))
        fault = element_fault(p, uplo, number, false);
    int64_t unseen = one_in > 0 && !matrix_is_finite(&p->c, uplo) ? MOST_NON_FINITE_SAMPLES : 0;
    for (int64_t number = 0; number < count && unseen > 0 && !(fault && *fault); number++)
        unseen -= (fault = element_fault(p, uplo, number, true)) != NULL;
    return fault && *fault ? fault : NULL;
}

/* The terms' signs are random, so the partial sums, and their errors, grow only as a square root. */
const char *dot_fault(const struct matrix *a, const struct matrix *b, double result) {
    struct sum sum = {0};
    long double terms = (long double)a->rows * (long double)a->columns;
    for (int64_t j = 0; j < a->columns; j++)
        for (int64_t i = 0; i < a->rows; i++)
            add_product(&sum, matrix_get(a, 0, i, j), matrix_get(b, 0, i, j));
    long double allowed = (8 + sqrtl(terms)) * epsilon_of_type(a->type) * sum.size / (sqrtl(terms) / 4 + 1);
    return magnitude(result - sum.value) <= allowed ? NULL : "the sum is wrong";
}
