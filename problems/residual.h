/* Checking a factorization by applying both sides of its equation to a random vector, in long double. */
#ifndef GPUBLAS_PROBLEMS_RESIDUAL_H
#define GPUBLAS_PROBLEMS_RESIDUAL_H

#include "system.h"

/* Vectors live until the check ends, and are all as long as the system's longest side. */
struct check {
    const struct system *system;
    const char *fault; /* the first */
    int64_t length;
    struct vector *vectors;
};

struct vector {
    struct vector *next;
    long double size; /* of the terms that made it, which bounds its rounding errors */
    precise at[];
};

struct check check_begin(const struct system *system);
void check_end(struct check *check);

struct vector *zero_vector(struct check *check);
struct vector *random_vector(struct check *check, int64_t length);

/* Which elements a product uses. */
struct linear_map {
    struct matrix matrix;
    char uplo; /* 0 for all */
    bool is_hermitian, is_unit;
};

/* An array of the system's, whole or in its first rows and columns. */
struct linear_map array_of(const struct check *check, enum argument argument);
struct linear_map corner_of(const struct check *check, enum argument argument, int64_t rows, int64_t columns);
struct linear_map old_array_of(const struct check *check, enum argument argument);
/* Hermitian if the routine takes `uplo`. */
struct linear_map original_of(const struct check *check);
struct linear_map triangle_of(struct linear_map a, char uplo, char diag);

/* `trans` is N, T or C. */
struct vector *apply(struct check *check, struct linear_map a, char trans, const struct vector *x);
/* Multiplies by the diagonal matrix of one of the system's vectors. */
struct vector *scaled(struct check *check, enum argument diagonal, int64_t length, const struct vector *x);

void demand(struct check *check, bool holds, const char *otherwise);
void demand_close(struct check *check, const struct vector *got, const struct vector *wanted,
                  const char *otherwise);
/* Of the columns, or with `trans` C of the rows. */
void demand_orthonormal(struct check *check, struct linear_map q, char trans);
/* That the other triangle of an array is as it was. */
void demand_only_triangle_written(struct check *check, enum argument argument);
/* The relative error that `demand_close` allows. */
long double tolerance_of(const struct check *check);

#endif
