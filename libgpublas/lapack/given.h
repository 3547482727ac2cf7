/* The factors that a routine is given in `a`: LU's, Cholesky's, or a triangle by itself. */
#ifndef GPUBLAS_LAPACK_GIVEN_H
#define GPUBLAS_LAPACK_GIVEN_H

#include "lapack/driver.h"
#include "lapack/systems.h"

/* Whether the letters and `a` are valid. */
bool has_valid_factors(const struct call *call);
/* 1 or 2. */
double triangle_count(const struct call *call);
/* About how many elements they have. */
double given_elements(const struct call *call);
/* N for a routine that has no such letter. */
char given_trans(const struct call *call);
/* The elements of `a` that hold them, on the host. */
struct view given_matrix(const struct call *call);
/* The factors in that matrix, or in a copy of it. */
struct factors factors_in(const struct call *call, struct view a, int64_t *pivots);

/* Copies the caller's pivots. False if getrf cannot have given them. */
bool read_pivots(const struct call *call, int64_t *pivots);
/* LAPACK reports a zero on the diagonal, which no solve would. */
bool is_given_a_zero_pivot(const struct call *call);
/* Fails the job on either. */
struct factors upload_factors(struct job *job, const struct call *call, unsigned use);

#endif
