#include "residual.h"

#include "random.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

struct check check_begin(const struct system *system) {
    const int64_t *value = system->value;
    return (struct check){system, .length = max_int(max_int(value[ARG_m], value[ARG_n]), value[ARG_nrhs])};
}

void check_end(struct check *check) {
    for (struct vector *vector; (vector = check->vectors); free(vector))
        check->vectors = vector->next;
}

struct vector *zero_vector(struct check *check) {
    struct vector *vector = calloc(1, sizeof *vector + check->length * sizeof *vector->at);
    if (!vector)
        err(EXIT_FAILURE, "cannot check a result");
    vector->next = check->vectors;
    return check->vectors = vector;
}

struct vector *random_vector(struct check *check, int64_t length) {
    struct vector *vector = zero_vector(check);
    for (int64_t i = 0; i < length; i++)
        vector->at[i] = (random_between(0, 1) ? 1 : -1) + random_real() / 2;
    vector->size = 1;
    return vector;
}

struct linear_map array_of(const struct check *check, enum argument argument) {
    return (struct linear_map){.matrix = check->system->array[argument]};
}

struct linear_map corner_of(const struct check *check, enum argument argument, int64_t rows,
                            int64_t columns) {
    struct linear_map a = array_of(check, argument);
    a.matrix.rows = rows;
    a.matrix.columns = columns;
    return a;
}

struct linear_map old_array_of(const struct check *check, enum argument argument) {
    return (struct linear_map){.matrix = check->system->old[argument]};
}

struct linear_map original_of(const struct check *check) {
    char uplo = system_triangle(check->system);
    return (struct linear_map){check->system->original, uplo, uplo != 0, false};
}

struct linear_map triangle_of(struct linear_map a, char uplo, char diag) {
    return (struct linear_map){a.matrix, uplo, false, diag == 'U'};
}

static precise product(precise a, precise b) {
    return __builtin_complex(creall(a) * creall(b) - cimagl(a) * cimagl(b),
                             creall(a) * cimagl(b) + cimagl(a) * creall(b));
}

static long double largest_in(const struct check *check, const struct vector *x) {
    long double largest = 0;
    for (int64_t i = 0; i < check->length; i++)
        largest = fmaxl(largest, magnitude(x->at[i]));
    return largest;
}

/* The length of the longest column stands for the matrix's norm. */
struct vector *apply(struct check *check, struct linear_map a, char trans, const struct vector *x) {
    struct vector *y = zero_vector(check);
    long double longest = 0;
    for (int64_t j = 0; j < a.matrix.columns; j++) {
        long double squares = 0;
        for (int64_t i = a.uplo == 'L' ? j : 0; i < a.matrix.rows && is_in_triangle(a.uplo, i, j); i++) {
            precise value = a.is_unit && i == j ? 1 : matrix_get(&a.matrix, 0, i, j);
            squares += creall(product(value, conjl(value)));
            if (trans == 'N' || a.is_hermitian)
                y->at[i] += product(value, x->at[j]);
            if (a.is_hermitian ? i != j : trans != 'N')
                y->at[j] += product(trans == 'T' ? value : conjl(value), x->at[i]);
        }
        longest = fmaxl(longest, squares);
    }
    y->size = fmaxl(x->size * sqrtl(longest), largest_in(check, y));
    return y;
}

struct vector *scaled(struct check *check, enum argument diagonal, int64_t length, const struct vector *x) {
    struct vector *y = zero_vector(check);
    for (int64_t i = 0; i < length; i++) {
        precise factor = matrix_get(&check->system->array[diagonal], 0, i, 0);
        y->at[i] = factor * x->at[i];
        y->size = fmaxl(y->size, magnitude(factor) * x->size);
    }
    return y;
}

void demand(struct check *check, bool holds, const char *otherwise) {
    if (!holds && !check->fault)
        check->fault = otherwise;
}

long double tolerance_of(const struct check *check) {
    return (100 + 20 * sqrtl(check->length)) * epsilon_of_type(check->system->type);
}

void demand_close(struct check *check, const struct vector *got, const struct vector *wanted,
                  const char *otherwise) {
    long double allowed = tolerance_of(check) * fmaxl(got->size, wanted->size);
    for (int64_t i = 0; i < check->length; i++)
        demand(check, isfinite(allowed) && magnitude(got->at[i] - wanted->at[i]) <= allowed, otherwise);
}

void demand_orthonormal(struct check *check, struct linear_map q, char trans) {
    struct vector *x = random_vector(check, trans == 'N' ? q.matrix.columns : q.matrix.rows);
    demand_close(check, apply(check, q, trans == 'N' ? 'C' : 'N', apply(check, q, trans, x)), x,
                 "the vectors are not orthonormal");
}

void demand_only_triangle_written(struct check *check, enum argument argument) {
    const struct system *system = check->system;
    demand(check,
           matrix_same_outside(&system->array[argument], &system->old[argument], system_triangle(system)),
           "wrote in the other triangle");
}
