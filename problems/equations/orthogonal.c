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

static void prepare_fit(struct system *system) {
    int64_t *value = system->value, longer = max_int(value[ARG_m], value[ARG_n]);
    char real = real_type_of(system->type);
    if (value[ARG_trans] == 'T' || value[ARG_trans] == 'C')
        value[ARG_trans] = is_complex_type(system->type) ? 'C' : 'T';
    give_original(system);
    struct matrix given = *give_matrix(system, ARG_b, longer, value[ARG_nrhs]);
    given.rows = value[ARG_trans] && value[ARG_trans] != 'N' ? value[ARG_n] : value[ARG_m];
    matrix_randomise(&given, 0, 1);
    give_vector(system, ARG_s, real, shorter_side(system));
    give_vector(system, ARG_rank, INTEGERS, 1);
    matrix_set(give_vector(system, ARG_rcond, real, 1), 0, 0, 0,
               (long double)(longer + 100) * epsilon_of_type(real));
    value[ARG_lwork] =
        value[ARG_trans] ? shorter_side(system) + max_int(shorter_side(system), value[ARG_nrhs]) : 0;
}

/* The residual is orthogonal to the matrix's columns. The tests also compare the solution with the host's,
 * which shows that it is the shortest. */
static void check_fit(struct check *check) {
    const int64_t *value = check->system->value;
    bool is_plain = !value[ARG_trans] || value[ARG_trans] == 'N';
    char forth = is_plain ? 'N' : 'C', back = is_plain ? 'C' : 'N';
    struct linear_map a = original_of(check), b = old_array_of(check, ARG_b);
    b.matrix.rows = value[is_plain ? ARG_m : ARG_n];
    struct vector *w = random_vector(check, value[ARG_nrhs]),
                  *x = apply(check, corner_of(check, ARG_b, value[is_plain ? ARG_n : ARG_m], value[ARG_nrhs]),
                             'N', w);
    demand_close(check, apply(check, a, back, apply(check, a, forth, x)),
                 apply(check, a, back, apply(check, b, 'N', w)), "the normal equations do not hold");
}

const struct equation orthogonal_equations[] = {{" geqrf ", prepare_geqrf, check_reflectors, {0}},
                                                {" orgqr ungqr ", prepare_orgqr, check_q, {0}},
                                                {" gels gelsd ", prepare_fit, check_fit, {0}},
                                                {0}};
