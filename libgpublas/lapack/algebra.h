/* Arithmetic on a job's device matrices. Views carry transposes and triangles. */
#ifndef GPUBLAS_LAPACK_ALGEBRA_H
#define GPUBLAS_LAPACK_ALGEBRA_H

#include "lapack/job.h"

/* What the functions here ask of a device. */
#define ALGEBRA (OPERATION(GEMM) | OPERATION(TRSM) | OPERATION(ADD))

static inline struct view adjoint(const struct job *job, struct view a) {
    return view_transposed(a, gpublas_type_is_complex(job_type(job)));
}

static inline struct view general(struct view a) {
    a.shape = GENERAL;
    return a;
}

/* `uplo` is U or L, and `diag` N or U. The view may be a trapezoid. */
static inline struct view triangle(struct view a, char uplo, char diag) {
    a.shape = TRIANGULAR;
    a.lower = uplo == 'L';
    a.unit = diag == 'U';
    return a;
}

static inline struct view rows_of(struct view a, int64_t first, int64_t count) {
    return view_part(a, (struct region){first, 0, count, view_width(&a)});
}

static inline struct view columns_of(struct view a, int64_t first, int64_t count) {
    return view_part(a, (struct region){0, first, view_height(&a), count});
}

/* As a row. */
static inline struct view diagonal_of(struct view a) {
    a.matrix.ld++;
    return view_dense(a.matrix, 1, min_int(a.rows, a.columns));
}

/* A BLAS operation from the left, still without b. */
gpublas_op operation_on(gpublas_type type, gpublas_routine routine, struct view a, struct view c);

/* c = alpha a + beta c. A factor of 0 leaves its operand unread. */
void add(struct job *job, double alpha, struct view a, double beta, struct view c);
struct view copy(struct job *job, struct view a);

/* Adds a number to each element of the diagonal. */
void shift_diagonal(struct job *job, struct view a, double amount);

/* Zeros, with this on the diagonal. */
struct view diagonal_matrix(struct job *job, int64_t rows, int64_t columns, double diagonal);

struct view diagonal_from(struct job *job, const double *values, int64_t count);
/* A copy of this many rows. */
struct view with_zeros_below(struct job *job, struct view a, int64_t rows);

/* c = alpha a b + beta c, for general matrices. */
void multiply(struct job *job, double alpha, struct view a, struct view b, double beta, struct view c);

/* A new matrix a x, where `a` may also be Hermitian, a triangle or a trapezoid. */
struct view times(struct job *job, struct view a, struct view x);

/* Replace x by inverse(t) x, and by x inverse(t). */
void solve_left(struct job *job, struct view t, struct view x);
void solve_right(struct job *job, struct view x, struct view t);

#endif
