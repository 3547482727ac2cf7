#include "problem.h"

#include "random.h"

#include <math.h>
#include <string.h>

const char *const routine_names[ROUTINES] = {"gemm",
                                             "symm",
                                             "hemm",
                                             "syrk",
                                             "herk",
                                             "syr2k",
                                             "her2k",
                                             "trmm",
                                             "trsm",
                                             "gemmt",
                                             "gemmtr",
                                             "gemm_batch",
                                             "gemm_batch_strided"};

enum level3 level3_named(const char *name) {
    enum level3 routine = 0;
    while (routine < ROUTINES && strcmp(name, routine_names[routine]) != 0)
        routine++;
    return routine;
}

static bool is_hermitian(enum level3 routine) {
    return routine == HEMM || routine == HERK || routine == HER2K;
}

static bool is_rank_update(enum level3 routine) {
    return routine >= SYRK && routine <= HER2K;
}

bool writes_one_triangle(enum level3 routine) {
    return is_rank_update(routine) || routine == GEMMT || routine == GEMMTR;
}

bool routine_has_type(enum level3 routine, char type) {
    return is_complex_type(type) || !is_hermitian(routine);
}

/* Small sizes and those beside a power of two are where edges go wrong. */
static int64_t random_size(int64_t largest) {
    int64_t near_power = ((int64_t)1 << random_between(0, 12)) + random_between(-1, 1);
    return random_between(0, 2) == 0 && near_power >= 1 && near_power <= largest ? near_power
                                                                                 : random_between(1, largest);
}

/* Exact in single precision. */
static precise random_scalar(bool is_complex) {
    precise value = (long double)random_between(1, 32) / (random_between(0, 1) ? 16 : -16);
    return is_complex ? value + (long double)random_between(-16, 16) / 16 * I : value;
}

struct problem problem_random(enum level3 routine, char type, int64_t largest) {
    struct problem problem = {.routine = routine, .type = type};
    bool is_complex = is_complex_type(type);
    problem.api = random_between(FORTRAN, CBLAS_ROWS);
    problem.spelling = random_between(PLAIN, NAMINGS - 1);
    problem.lower_case = random_between(0, 1);
    problem.side = random_letter("LR");
    problem.uplo = random_letter("UL");
    problem.transa = random_letter(!is_rank_update(routine) || !is_complex ? "NTC"
                                   : is_hermitian(routine)                 ? "NC"
                                                                           : "NT");
    problem.transb = random_letter("NTC");
    problem.diag = random_letter("NU");
    problem.m = random_size(largest);
    problem.n = random_size(largest);
    problem.k = random_size(largest);
    problem.batch = routine >= BATCH ? random_between(1, 9) : 1;
    problem.shares_a = routine >= BATCH && random_between(0, 3) == 0;
    problem.padding = random_between(0, 1) ? random_between(1, 9) : 0;
    problem.alpha = random_between(0, 2) ? random_scalar(is_complex && routine != HERK) : 1;
    problem.beta = random_between(0, 2) ? random_between(0, 1)
                                        : random_scalar(is_complex && routine != HERK && routine != HER2K);
    return problem;
}

static struct matrix operand(const struct problem *problem, char trans, int64_t height, int64_t width,
                             int64_t count) {
    return matrix_create(problem->type, problem->api == CBLAS_ROWS, trans == 'N' ? height : width,
                         trans == 'N' ? width : height, problem->padding, count);
}

/* Some libraries read these parts, so timings have zeros in them. */
static void spoil_imaginary_diagonal(const struct matrix *matrix) {
    size_t half = size_of_type(matrix->type) / 2;
    for (int64_t i = 0; i < matrix->rows; i++)
        memset((char *)matrix_at(matrix, 0, i, i) + half, matrix_setup.is_for_timing ? 0 : 0xff, half);
}

/* A triangle with small off-diagonal elements keeps a solution from overflowing. */
static void fill_square(struct problem *problem, bool triangular) {
    int64_t order = problem->a.rows;
    matrix_randomise(&problem->a, problem->uplo, triangular ? 1 / sqrt((double)order) : 1);
    for (int64_t i = 0; triangular && i < order; i++)
        matrix_set(&problem->a, 0, i, i,
                   problem->diag == 'U' ? NAN : matrix_get(&problem->a, 0, i, i) + (i % 2 ? 2 : -2));
    if (problem->routine == HEMM)
        spoil_imaginary_diagonal(&problem->a);
}

void problem_fill(struct problem *problem) {
    enum level3 routine = problem->routine;
    bool triangular = routine == TRMM || routine == TRSM,
         square_a = triangular || routine == SYMM || routine == HEMM;
    bool half_output = writes_one_triangle(routine);
    if (half_output)
        problem->m = problem->n;
    int64_t m = problem->m, n = problem->n,
            k = problem->k = !square_a              ? problem->k
                             : problem->side == 'L' ? m
                                                    : n;
    problem->a = square_a ? operand(problem, 'N', k, k, 1)
                          : operand(problem, problem->transa, m, k, problem->shares_a ? 1 : problem->batch);
    problem->b = triangular || routine == SYRK || routine == HERK ? operand(problem, 'N', 0, 0, 1)
                 : square_a                                       ? operand(problem, 'N', m, n, 1)
                 : is_rank_update(routine)                        ? operand(problem, problem->transa, n, k, 1)
                                           : operand(problem, problem->transb, k, n, problem->batch);
    problem->c = operand(problem, 'N', m, n, problem->batch);
    if (problem->shares_a)
        problem->a.stride = 0;
    if (problem->alpha != 0) {
        square_a ? fill_square(problem, triangular) : matrix_randomise(&problem->a, 0, 1);
        matrix_randomise(&problem->b, 0, 1);
    }
    if (triangular ? problem->alpha != 0 : problem->beta != 0)
        matrix_randomise(&problem->c, half_output ? problem->uplo : 0, 1);
    if ((routine == HERK || routine == HER2K))
        spoil_imaginary_diagonal(&problem->c);
    problem->old_c = matrix_copy(&problem->c);
    matrix_set_writable(&problem->a, false);
    matrix_set_writable(&problem->b, false);
}

void problem_remember_output(struct problem *problem) {
    matrix_assign(&problem->old_c, &problem->c);
}

void problem_restore_output(const struct problem *problem) {
    matrix_assign(&problem->c, &problem->old_c);
}

void problem_destroy(struct problem *problem) {
    matrix_destroy(&problem->a);
    matrix_destroy(&problem->b);
    matrix_destroy(&problem->c);
    matrix_destroy(&problem->old_c);
}

int64_t group_rows(int64_t m, int64_t groups, int64_t group) {
    return max_int(m * (groups - group) / groups, min_int(m, 1));
}

int64_t group_start(int64_t batch, int64_t groups, int64_t group) {
    return batch * group / groups;
}
