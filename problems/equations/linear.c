/* Triangular factors, and solving and inverting with them. */
#include "../equation.h"

static void prepare_to_factor(struct system *system) {
    give_original(system);
    if (system_takes(system, ARG_nrhs))
        matrix_randomise(give_matrix(system, ARG_b, system->value[ARG_n], system->value[ARG_nrhs]), 0, 1);
    give_vector(system, ARG_ipiv, INTEGERS, shorter_side(system));
}

static void prepare_with_factors(struct system *system) {
    prepare_to_factor(system);
    factor_with(system, &routines[system_triangle(system) ? ROUTINE_potrf : ROUTINE_getrf],
                system->value[ARG_n]);
    system->value[ARG_lwork] = system->value[ARG_n];
}

/* With a unit diagonal, only small elements beside it keep the matrix well conditioned. */
static void prepare_triangle(struct system *system) {
    prepare_to_factor(system);
    if (system->value[ARG_diag] == 'U' && !system->flavour)
        matrix_randomise(&system->original, system_triangle(system), 1 / (double)system->value[ARG_n]);
    matrix_assign(&system->array[ARG_a], &system->original);
}

/* The matrix itself is a triangle for the routines that take `diag`. */
static struct linear_map matrix_of(const struct check *check) {
    char diag = (char)check->system->value[ARG_diag];
    return diag ? triangle_of(original_of(check), system_triangle(check->system), diag) : original_of(check);
}

/* Any positive norm will do, since the estimate is inversely proportional to it. */
static void prepare_estimate(struct system *system) {
    (system_takes(system, ARG_diag) ? prepare_triangle : prepare_with_factors)(system);
    matrix_set(give_vector(system, ARG_anorm, real_type_of(system->type), 1), 0, 0, 0,
               system->scale * (double)system->value[ARG_n]);
    give_vector(system, ARG_rcond, real_type_of(system->type), 1);
    system->value[ARG_lwork] = 4 * system->value[ARG_n];
    system->value[ARG_lrwork] = 2 * system->value[ARG_n];
    system->value[ARG_liwork] = system->value[ARG_n];
}

/* The tests also compare it with the host's. */
static void check_estimate(struct check *check) {
    const struct system *system = check->system;
    long double estimate = creall(matrix_get(&system->array[ARG_rcond], 0, 0, 0));
    demand(check,
           estimate >= (system->flavour ? 0 : 1e-3L / (long double)system->value[ARG_n]) && estimate < 10,
           "the estimate is out of range");
    struct matrix witness = system->array[ARG_work];
    witness.rows = system->value[ARG_n];
    witness.data = matrix_at(&witness, 0, witness.rows, 0);
    demand(check, system->flavour || matrix_is_finite(&witness, 0),
           "the workspace lacks the vector that gave the estimate");
}

static void check_lu(struct check *check) {
    const struct system *system = check->system;
    struct vector *x = random_vector(check, system->value[ARG_n]),
                  *wanted = apply(check, original_of(check), 'N', x);
    for (int64_t i = 0; i < shorter_side(system); i++) {
        int64_t pivot = system_integer(system, ARG_ipiv, i) - 1;
        demand(check, pivot >= i && pivot < system->value[ARG_m], "a pivot is out of range");
        if (check->fault)
            return;
        precise held = wanted->at[i];
        wanted->at[i] = wanted->at[pivot];
        wanted->at[pivot] = held;
    }
    struct linear_map a = array_of(check, ARG_a);
    demand_close(check,
                 apply(check, triangle_of(a, 'L', 'U'), 'N', apply(check, triangle_of(a, 'U', 'N'), 'N', x)),
                 wanted, "L U is not P A");
}

static void check_cholesky(struct check *check) {
    char uplo = system_triangle(check->system);
    struct linear_map factor = triangle_of(array_of(check, ARG_a), uplo, 'N');
    struct vector *x = random_vector(check, factor.matrix.rows),
                  *half = apply(check, factor, uplo == 'U' ? 'N' : 'C', x);
    demand_close(check, apply(check, factor, uplo == 'U' ? 'C' : 'N', half),
                 apply(check, original_of(check), 'N', x), "the factor's square is not A");
    demand_only_triangle_written(check, ARG_a);
}

static void check_solution(struct check *check) {
    const int64_t *value = check->system->value;
    struct vector *x = random_vector(check, value[ARG_nrhs]),
                  *solution = apply(check, array_of(check, ARG_b), 'N', x);
    demand_close(check,
                 apply(check, matrix_of(check), (char)(value[ARG_trans] ? value[ARG_trans] : 'N'), solution),
                 apply(check, old_array_of(check, ARG_b), 'N', x), "A X is not B");
}

static void check_gesv(struct check *check) {
    check_lu(check);
    check_solution(check);
}

static void check_posv(struct check *check) {
    check_cholesky(check);
    check_solution(check);
}

static void check_inverse(struct check *check) {
    struct linear_map a = matrix_of(check), inverse = a;
    struct vector *x = random_vector(check, a.matrix.rows);
    inverse.matrix = check->system->array[ARG_a];
    demand_close(check, apply(check, inverse, 'N', apply(check, a, 'N', x)), x, "X A is not I");
    demand_only_triangle_written(check, ARG_a);
    for (int64_t i = 0; a.is_unit && i < a.matrix.rows; i++)
        demand(check, matrix_get(&inverse.matrix, 0, i, i) == matrix_get(&a.matrix, 0, i, i),
               "wrote on a unit diagonal");
}

const struct equation linear_equations[] = {
    {" getrf ", prepare_to_factor, check_lu, {0}},
    {" gesv ", prepare_to_factor, check_gesv, {0}},
    {" potrf ", prepare_to_factor, check_cholesky, {0}},
    {" posv ", prepare_to_factor, check_posv, {0}},
    {" getrs potrs ", prepare_with_factors, check_solution, {0}},
    {" trtrs ", prepare_triangle, check_solution, {0}},
    {" getri potri ", prepare_with_factors, check_inverse, {0}},
    {" trtri ", prepare_triangle, check_inverse, {0}},
    {" gecon pocon trcon ", prepare_estimate, check_estimate, {[ARG_norm] = "1OI"}},
    {0}};
