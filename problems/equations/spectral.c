/* Eigenvalues and singular values. */
#include "../equation.h"

#include <math.h>

static void prepare_hermitian(struct system *system) {
    int64_t n = system->value[ARG_n], *value = system->value;
    bool has_vectors = value[ARG_jobz] == 'V', is_complex = is_complex_type(system->type);
    give_original(system);
    give_vector(system, ARG_w, real_type_of(system->type), n);
    value[ARG_lwork] = is_complex ? (has_vectors ? 2 * n + n * n : n + 1)
                                  : (has_vectors ? 1 + 6 * n + 2 * n * n : 2 * n + 1);
    value[ARG_lrwork] = has_vectors ? 1 + 5 * n + 2 * n * n : n;
    value[ARG_liwork] = has_vectors ? 3 + 5 * n : 1;
    if (!system_takes(system, ARG_liwork))
        value[ARG_lwork] = (is_complex ? 2 : 3) * n - 1, value[ARG_lrwork] = 3 * n;
}

static void prepare_generalized(struct system *system) {
    int64_t n = system->value[ARG_n];
    prepare_hermitian(system);
    const struct matrix *b = give_matrix(system, ARG_b, n, n);
    matrix_randomise(b, system_triangle(system), 1 / (double)n);
    for (int64_t i = 0; i < n; i++)
        matrix_set(b, 0, i, i, 3 + random_real());
}

/* The bounds cut the spectrum of a well conditioned matrix in about half. */
static void prepare_subset(struct system *system) {
    int64_t n = system->value[ARG_n], *value = system->value;
    char real = real_type_of(system->type);
    prepare_hermitian(system);
    give_matrix(system, ARG_z, n,
                value[ARG_jobz] != 'V'    ? 0
                : value[ARG_range] == 'I' ? value[ARG_iu] - value[ARG_il] + 1
                                          : n);
    give_vector(system, ARG_found, INTEGERS, 1);
    give_vector(system, ARG_isuppz, INTEGERS, 2 * n);
    matrix_set(give_vector(system, ARG_abstol, real, 1), 0, 0, 0, 0);
    matrix_set(give_vector(system, ARG_lower_bound, real, 1), 0, 0, 0, -0.37 * system->scale);
    matrix_set(give_vector(system, ARG_upper_bound, real, 1), 0, 0, 0,
               (4 * sqrt((double)n) + 2.1) * system->scale);
    value[ARG_lwork] = (is_complex_type(system->type) ? 2 : 26) * n;
    value[ARG_lrwork] = 24 * n;
    value[ARG_liwork] = 10 * n;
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

static void check_subset(struct check *check) {
    const int64_t *value = check->system->value;
    int64_t count = system_integer(check->system, ARG_found, 0),
            wanted = value[ARG_range] == 'I' ? value[ARG_iu] - value[ARG_il] + 1 : value[ARG_n];
    demand(check, value[ARG_range] == 'V' ? count >= 0 && count <= wanted : count == wanted,
           "the number of values is wrong");
    if (check->fault)
        return;
    demand_sorted(check, ARG_w, count, 1);
    if (count == value[ARG_n])
        demand_same_squares(check, ARG_w, count);
    if (value[ARG_jobz] == 'V')
        demand_eigenvectors(check, corner_of(check, ARG_z, value[ARG_n], count));
}

static void check_generalized(struct check *check) {
    const int64_t *value = check->system->value, kind = value[ARG_itype];
    char uplo = system_triangle(check->system);
    struct linear_map a = original_of(check), b = a, z = array_of(check, ARG_a),
                      factor = triangle_of(array_of(check, ARG_b), uplo, 'N');
    b.matrix = check->system->old[ARG_b];
    struct vector *x = random_vector(check, value[ARG_n]),
                  *half = apply(check, factor, uplo == 'U' ? 'N' : 'C', x);
    demand_close(check, apply(check, factor, uplo == 'U' ? 'C' : 'N', half), apply(check, b, 'N', x),
                 "the factor's square is not B");
    demand_only_triangle_written(check, ARG_b);
    demand_sorted(check, ARG_w, value[ARG_n], 1);
    if (value[ARG_jobz] != 'V')
        return;
    struct vector *zx = apply(check, z, 'N', x),
                  *zwx = apply(check, z, 'N', scaled(check, ARG_w, value[ARG_n], x));
    if (kind == 1)
        demand_close(check, apply(check, a, 'N', zx), apply(check, b, 'N', zwx), "A Z is not B Z W");
    else
        demand_close(check, apply(check, kind == 2 ? a : b, 'N', apply(check, kind == 2 ? b : a, 'N', zx)),
                     zwx, "the product with Z is not Z W");
    if (kind == 3)
        demand_close(check, apply(check, z, 'N', apply(check, z, 'C', x)), apply(check, b, 'N', x),
                     "Z Z' is not B");
    else
        demand_close(check, apply(check, z, 'C', apply(check, b, 'N', zx)), x, "Z' B Z is not I");
}

static void prepare_general(struct system *system) {
    int64_t n = system->value[ARG_n];
    char real = real_type_of(system->type);
    give_original(system);
    give_vector(system, ARG_w, system->type, n);
    give_vector(system, ARG_wi, real, n);
    give_matrix(system, ARG_vl, 1, 1);
    give_matrix(system, ARG_vr, system->value[ARG_jobvr] == 'V' ? n : 1, n);
    for (enum argument argument = ARG_scale; argument <= ARG_rcondv; argument++)
        give_vector(system, argument, real, n);
    give_vector(system, ARG_ilo, INTEGERS, 1);
    give_vector(system, ARG_ihi, INTEGERS, 1);
    system->value[ARG_lwork] = 4 * n;
    system->value[ARG_lrwork] = system->value[ARG_liwork] = 2 * n;
}

static long double imaginary_part(const struct check *check, int64_t j) {
    return is_complex_type(check->system->type) ? 0 : real_at(check, ARG_wi, j);
}

static void demand_schur_form(struct check *check) {
    const struct matrix *t = &check->system->array[ARG_a];
    for (int64_t j = 0; j < t->columns; j++)
        for (int64_t i = j + 1; i < t->rows; i++)
            demand(check,
                   matrix_get(t, 0, i, j) == 0 || (i == j + 1 && !is_complex_type(t->type) &&
                                                   matrix_get(t, 0, i, i) == matrix_get(t, 0, j, j)),
                   "A is not a Schur form");
}

/* A real matrix's pair has a block of order 2 among the values. */
static void check_general(struct check *check) {
    const struct system *system = check->system;
    int64_t n = system->value[ARG_n];
    struct vector *x = random_vector(check, n), *wx = scaled(check, ARG_w, n, x), *trace = zero_vector(check),
                  *sum = zero_vector(check);
    for (int64_t j = 0; j < n; j++) {
        trace->at[0] += matrix_get(&system->original, 0, j, j);
        sum->at[0] += matrix_get(&system->array[ARG_w], 0, j, 0);
        wx->at[j] +=
            imaginary_part(check, j) * x->at[clamp(j + (imaginary_part(check, j) > 0 ? 1 : -1), 0, n - 1)];
    }
    trace->size = apply(check, original_of(check), 'N', x)->size * sqrtl(n);
    demand_close(check, sum, trace, "the values do not add up to the trace");
    if (system->value[ARG_jobvr] != 'V')
        return;
    struct linear_map v = array_of(check, ARG_vr);
    demand_close(check, apply(check, v, 'N', wx),
                 apply(check, original_of(check), 'N', apply(check, v, 'N', x)), "A V is not V W");
    for (int64_t j = 0; j < n && !check->fault; j++) {
        long double squares = 0;
        for (int64_t column = j; column <= j + (imaginary_part(check, j) > 0); column++)
            for (int64_t i = 0; i < n; i++)
                squares +=
                    creall(matrix_get(&v.matrix, 0, i, column) * conjl(matrix_get(&v.matrix, 0, i, column)));
        demand(check, imaginary_part(check, j) < 0 || fabsl(squares - 1) <= tolerance_of(check),
               "a vector's length is not 1");
    }
    if (system_takes(system, ARG_balanc))
        demand_schur_form(check);
}

/* In gesvd's letters. */
static char job_for(const struct system *system, bool is_left) {
    const int64_t *value = system->value;
    if (!value[ARG_jobz])
        return (char)value[is_left ? ARG_jobu : ARG_jobvt];
    return (char)(value[ARG_jobz] == 'O' && is_left != (value[ARG_m] >= value[ARG_n]) ? 'S'
                                                                                      : value[ARG_jobz]);
}

static void prepare_svd(struct system *system) {
    int64_t *value = system->value, m = value[ARG_m], n = value[ARG_n], k = shorter_side(system);
    if (value[ARG_jobu] == 'O' && value[ARG_jobvt] == 'O')
        value[ARG_jobvt] = 'S';
    char left = job_for(system, true), right = job_for(system, false);
    give_original(system);
    give_vector(system, ARG_s, real_type_of(system->type), k);
    give_matrix(system, ARG_u, left == 'A' || left == 'S' ? m : 1, left == 'A' ? m : k);
    give_matrix(system, ARG_vt, right == 'A' ? n : right == 'S' ? k : 1, n);
    value[ARG_lrwork] = k * max_int(5 * k + 7, 2 * (m + n) + 1);
    value[ARG_liwork] = 8 * k;
}

static void check_svd(struct check *check) {
    const struct system *system = check->system;
    int64_t m = system->value[ARG_m], n = system->value[ARG_n], k = shorter_side(system);
    char left = job_for(system, true), right = job_for(system, false);
    struct linear_map a = original_of(check),
                      u = corner_of(check, left == 'O' ? ARG_a : ARG_u, m, left == 'A' ? m : k),
                      vt = corner_of(check, right == 'O' ? ARG_a : ARG_vt, right == 'A' ? n : k, n);
    struct vector *x = random_vector(check, k), *sx = scaled(check, ARG_s, k, x),
                  *ssx = scaled(check, ARG_s, k, sx);
    demand_sorted(check, ARG_s, k, -1);
    demand_same_squares(check, ARG_s, k);
    if (left != 'N') {
        demand_orthonormal(check, u, 'N');
        demand_close(check, apply(check, a, 'N', apply(check, a, 'C', apply(check, u, 'N', x))),
                     apply(check, u, 'N', ssx), "A A' U is not U S S");
    }
    if (right != 'N') {
        demand_orthonormal(check, vt, 'C');
        demand_close(check, apply(check, a, 'C', apply(check, a, 'N', apply(check, vt, 'C', x))),
                     apply(check, vt, 'C', ssx), "A' A V is not V S S");
    }
    if (left != 'N' && right != 'N')
        demand_close(check, apply(check, a, 'N', apply(check, vt, 'C', x)), apply(check, u, 'N', sx),
                     "A V is not U S");
}

const struct equation spectral_equations[] = {
    {" syev heev syevd heevd ", prepare_hermitian, check_hermitian, {0}},
    {" syevr heevr ", prepare_subset, check_subset, {[ARG_range] = "AIV"}},
    {" sygv hegv sygvd hegvd ", prepare_generalized, check_generalized, {0}},
    {" geev geevx ",
     prepare_general,
     check_general,
     {[ARG_jobvl] = "N", [ARG_jobvr] = "VVN", [ARG_balanc] = "BNPS", [ARG_sense] = "N"}},
    {" gesvd gesdd ",
     prepare_svd,
     check_svd,
     {[ARG_jobz] = "SAON", [ARG_jobu] = "SAON", [ARG_jobvt] = "SAON"}},
    {0}};
