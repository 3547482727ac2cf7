/* Eigenvalues and singular values. */
#include "../equation.h"

#include <math.h>

static void prepare_hermitian(struct system *system) {
    give_original(system);
    give_vector(system, ARG_w, real_type_of(system->type), system->value[ARG_n]);
}

static void prepare_syevd(struct system *system) {
    int64_t n = system->value[ARG_n], *value = system->value;
    bool has_vectors = value[ARG_jobz] == 'V';
    prepare_hermitian(system);
    value[ARG_lwork] = is_complex_type(system->type) ? (has_vectors ? 2 * n + n * n : n + 1)
                                                     : (has_vectors ? 1 + 6 * n + 2 * n * n : 2 * n + 1);
    value[ARG_lrwork] = has_vectors ? 1 + 5 * n + 2 * n * n : n;
    value[ARG_liwork] = has_vectors ? 3 + 5 * n : 1;
}

static long double real_at(const struct check *check, enum argument argument, int64_t index) {
    return creall(matrix_get(&check->system->array[argument], 0, index, 0));
}

static void demand_sorted(struct check *check, enum argument argument, int64_t count, int direction) {
    for (int64_t i = 0; i < count; i++)
        demand(check,
               direction * (real_at(check, argument, i) - real_at(check, argument, max_int(i - 1, 0))) >= 0,
               "the values are out of order");
}

/* Without vectors there is no residual, but the squares of the values add up to those of the elements. */
static void demand_same_squares(struct check *check, enum argument argument, int64_t count) {
    struct linear_map a = original_of(check);
    long double of_values = 0, of_elements = 0;
    for (int64_t i = 0; i < count; i++)
        of_values += powl(real_at(check, argument, i), 2);
    for (int64_t j = 0; j < a.matrix.columns; j++)
        for (int64_t i = 0; i < a.matrix.rows; i++) {
            precise element = is_in_triangle(a.uplo, i, j) ? matrix_get(&a.matrix, 0, i, j) : 0;
            of_elements += (a.uplo && i != j ? 2 : 1) *
                           (creall(element) * creall(element) + cimagl(element) * cimagl(element));
        }
    demand(check, fabsl(of_values - of_elements) <= tolerance_of(check) * of_elements,
           "the values do not have the matrix's norm");
}

static void demand_eigenvectors(struct check *check, struct linear_map z) {
    struct vector *x = random_vector(check, z.matrix.columns);
    demand_orthonormal(check, z, 'N');
    demand_close(check, apply(check, z, 'N', scaled(check, ARG_w, z.matrix.columns, x)),
                 apply(check, original_of(check), 'N', apply(check, z, 'N', x)), "A Z is not Z W");
}

static void check_hermitian(struct check *check) {
    const int64_t *value = check->system->value;
    demand_sorted(check, ARG_w, value[ARG_n], 1);
    demand_same_squares(check, ARG_w, value[ARG_n]);
    if (value[ARG_jobz] == 'V')
        demand_eigenvectors(check, array_of(check, ARG_a));
    else
        demand_only_triangle_written(check, ARG_a);
}

const struct equation spectral_equations[] = {{" syevd heevd ", prepare_syevd, check_hermitian, {0}}, {0}};
