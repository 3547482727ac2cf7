/* QR and least squares. */
#include "../equation.h"

static void prepare_geqrf(struct system *system) {
    give_original(system);
    give_vector(system, ARG_tau, system->type, shorter_side(system));
    system->value[ARG_lwork] = system->value[ARG_n];
}

static void prepare_orgqr(struct system *system) {
    prepare_geqrf(system);
    factor_with(system, &routines[ROUTINE_geqrf], system->value[ARG_k]);
}

static struct vector *reflected(struct check *check, const struct matrix *a, int64_t count,
                                const struct vector *x) {
    struct vector *y = zero_vector(check);
    for (int64_t i = 0; i < a->rows; i++)
        y->at[i] = x->at[i];
    y->size = x->size;
    for (int64_t j = count; j-- > 0;) {
        precise part = y->at[j];
        for (int64_t i = j + 1; i < a->rows; i++)
            part += conjl(matrix_get(a, 0, i, j)) * y->at[i];
        part *= matrix_get(&check->system->array[ARG_tau], 0, j, 0);
        y->at[j] -= part;
        for (int64_t i = j + 1; i < a->rows; i++)
            y->at[i] -= part * matrix_get(a, 0, i, j);
    }
    return y;
}

static void check_reflectors(struct check *check) {
    struct linear_map a = array_of(check, ARG_a);
    struct vector *x = random_vector(check, a.matrix.columns),
                  *rx = apply(check, triangle_of(a, 'U', 'N'), 'N', x);
    demand_close(check, reflected(check, &a.matrix, shorter_side(check->system), rx),
                 apply(check, original_of(check), 'N', x), "Q R is not A");
}

static void check_q(struct check *check) {
    const struct system *system = check->system;
    struct vector *x = random_vector(check, system->value[ARG_n]);
    demand_orthonormal(check, array_of(check, ARG_a), 'N');
    demand_close(check, apply(check, array_of(check, ARG_a), 'N', x),
                 reflected(check, &system->old[ARG_a], system->value[ARG_k], x),
                 "Q is not the reflectors' product");
}

const struct equation orthogonal_equations[] = {
    {" geqrf ", prepare_geqrf, check_reflectors, {0}}, {" orgqr ungqr ", prepare_orgqr, check_q, {0}}, {0}};
