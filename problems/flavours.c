/* The matrices that LAPACK's routines are given. */
#include "equation.h"

#include <math.h>

enum { RANK = 6, BLOCKS = 3 };

/* A heavy element in each line bounds the condition number. Off the diagonal, it forces row exchanges. */
static void fill_well_conditioned(const struct matrix *a, char triangle, double scale) {
    int64_t shift = triangle ? 0 : random_between(0, a->rows - 1), count = min_int(a->rows, a->columns);
    matrix_randomise(a, triangle, scale);
    for (int64_t j = 0; j < count; j++)
        matrix_set(a, 0, (j + shift) % a->rows, j,
                   scale * (4 * sqrt((double)max_int(a->rows, a->columns)) + 2 + random_real()));
}

/* `left` and `right` have RANK random columns. */
static precise hard_element(const struct system *system, const struct matrix *left,
                            const struct matrix *right, int64_t i, int64_t j) {
    const struct matrix *a = &system->original;
    long double epsilon = epsilon_of_type(system->type), order = (long double)max_int(a->rows, a->columns);
    precise noise = matrix_get(a, 0, i, j), sum = 0;
    switch (system->flavour) {
    case LOW_RANK:
        for (int64_t l = 0; l < RANK; l++)
            sum += matrix_get(left, 0, i, l) * conjl(matrix_get(right, 0, j, l));
        return sum;
    case GRADED:
        return noise * pow((double)epsilon, 1.5 * (double)(i + j) / (double)order);
    case BLOCKS_OF_ONES:
        return i * BLOCKS / a->rows == j * BLOCKS / a->columns;
    case NEARLY_DIAGONAL:
        return i == j ? 1 + (long double)(i % 7) : noise * epsilon / order;
    case REPEATED:
        return i == j ? 2 : 0;
    default:
        return 0;
    }
}

static void make_hard(const struct system *system) {
    const struct matrix *a = &system->original;
    char triangle = system_triangle(system);
    struct matrix left = matrix_create(a->type, false, a->rows, RANK, 0, 1),
                  right = matrix_create(a->type, false, a->columns, RANK, 0, 1);
    matrix_randomise(&left, 0, 1);
    matrix_randomise(&right, 0, 1);
    for (int64_t j = 0; j < a->columns; j++)
        for (int64_t i = 0; i < a->rows; i++)
            if (is_in_triangle(triangle, i, j)) {
                precise value = system->scale * hard_element(system, &left, triangle ? &left : &right, i, j);
                matrix_set(a, 0, i, j, triangle && i == j ? creall(value) : value);
            }
    matrix_destroy(&left);
    matrix_destroy(&right);
}

void give_original(struct system *system) {
    const struct matrix *a = give_matrix(system, ARG_a, system->value[ARG_m], system->value[ARG_n]);
    system->original = matrix_copy(a);
    fill_well_conditioned(&system->original, system_triangle(system), system->flavour ? 1 : system->scale);
    if (system->flavour)
        make_hard(system);
    matrix_assign(a, &system->original);
}
