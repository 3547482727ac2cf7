/* Factoring a square matrix and solving with the factors, each with its check. */
#ifndef GPUBLAS_LAPACK_SYSTEMS_H
#define GPUBLAS_LAPACK_SYSTEMS_H

#include "lapack/probe.h"

static inline operation_set cholesky_steps(gpublas_type type) {
    return ALGEBRA | OPERATION(POTRF) | (gpublas_type_is_complex(type) ? OPERATION(HEMM) : OPERATION(SYMM));
}

/* A matrix as the product of one or two triangles, after row exchanges. */
struct factors {
    struct view left, right; /* the second is empty if there is one triangle */
    int64_t *pivots;         /* on the host; NULL if there are none */
    double norm;             /* of the matrix; 0 if it is not known */
};

/* These describe factors that LAPACK has left in `a`. */
struct factors lu_factors(struct view a, int64_t *pivots);
struct factors cholesky_factors(gpublas_type type, struct view a);

/* These factor the device's copy in place. The first takes any shape. */
struct factors factor_lu(struct job *job, const struct input *a);
struct factors factor_cholesky(struct job *job, const struct input *a);

/* The triangles of op(A). With a transpose, the row exchanges apply to its columns. */
struct factors factors_transposed(gpublas_type type, struct factors factors, char trans);
/* An estimate, unless it is known. */
double factors_norm(struct job *job, const struct factors *factors);
/* Replaces b by the solution of op(A) X = b, and checks each column to its own scale. */
void solve_system(struct job *job, const struct factors *factors, char trans, const struct input *b);

/* A new matrix X, checked for a small X A - I as LAPACK's inverses are. */
struct view invert(struct job *job, const struct factors *factors);

/* Whether getrf can have given these. */
bool are_pivots(const int64_t *pivots, int64_t count, int64_t rows);
void store_pivots(const struct call *call, const int64_t *pivots, int64_t count);

#endif
