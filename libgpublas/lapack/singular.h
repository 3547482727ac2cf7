/* The singular value decomposition on the device, checked. */
#ifndef GPUBLAS_LAPACK_SINGULAR_H
#define GPUBLAS_LAPACK_SINGULAR_H

#include "lapack/qr.h"
#include "lapack/spectrum.h"

#define SVD_STEPS (QR_STEPS | SPECTRUM_STEPS | OPERATION(POTRF) | OPERATION(GESVD) | OPERATION(GESVDP))

/* A matrix that is not wide, as Q U diag(values) adjoint(V). U and V are square. */
struct svd {
    struct reflectors qr; /* empty for a square matrix, whose Q is the identity */
    struct view u, v;
    double *values; /* on the host, descending */
};

/* Of `a` if that is tall, which destroys it, and else of its adjoint. */
struct svd decompose(struct job *job, const struct input *a);

/* The first columns of Q U, at least as many as U has. */
struct view long_vectors(struct job *job, const struct svd *svd, int64_t columns);

#endif
