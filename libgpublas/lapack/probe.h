/* Checking a result in O(n^2): both sides of its equation are applied to a few seeded random columns. A NaN
 * or Inf anywhere in the result reaches the products, and fails the check. */
#ifndef GPUBLAS_LAPACK_PROBE_H
#define GPUBLAS_LAPACK_PROBE_H

#include "lapack/algebra.h"
#include "lapack/lines.h"

enum { PROBES = 4 };

/* The spacing of the type's numbers just above 1. */
double unit_in_last_place(gpublas_type type);

/* What a check allows for matrices of this order, relative to their norm. */
double error_allowed(gpublas_type type, int64_t order);

/* Fills a host matrix with numbers of either sign, from 0.5 to 1 in size. */
void fill_at_random(gpublas_type type, struct view host, uint64_t seed);

/* New probes, on the host and on the device. */
struct view host_probes(struct job *job, int64_t rows);
struct view probes(struct job *job, int64_t rows);

/* These three work on host matrices. The first gives NaN if an element is one. */
double largest_element(gpublas_type type, struct view host);
void scale_rows(gpublas_type type, struct view host, const double *factors);
/* Whether two products agree as they do when their matrices, of this order and norm, are within the bounds of
 * LAPACK's own tests. */
bool agree(gpublas_type type, struct view got, struct view wanted, int64_t order, double norm);

/* The same for device matrices. */
bool agree_on_device(struct job *job, struct view got, struct view wanted, int64_t order, double norm);

/* The norm of a matrix of this order, estimated from its product with probes. */
double norm_from_product(struct job *job, struct view product, int64_t order);

bool has_orthonormal_columns(struct job *job, struct view q);
/* Whether A from = to diag(values), for square matrices. */
bool maps_columns(struct job *job, struct view a, struct view from, struct view to, const double *values,
                  double norm);

/* Of a host matrix: each column's sum of absolute values, and the largest of those. */
const scalar *absolute_sums(struct job *job, struct view host);
double exact_norm(struct job *job, struct view host);
/* For a norm that goes into a result, since its last bits depend on the order of its sum. */
double power_of_two_above(double norm);

#endif
