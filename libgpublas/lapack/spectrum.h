/* Eigenvalues and eigenvectors of a Hermitian matrix on the device, checked. */
#ifndef GPUBLAS_LAPACK_SPECTRUM_H
#define GPUBLAS_LAPACK_SPECTRUM_H

#include "lapack/probe.h"

#define SPECTRUM_STEPS (ALGEBRA | OPERATION(SYEVD))

struct spectrum {
    double *values; /* on the host, ascending */
    struct view vectors;
};

/* `a` holds both triangles, and is left as it is. The vectors are always computed, since eigenvalues alone
 * have no residual to check. */
struct spectrum diagonalize(struct job *job, struct view a, double norm);

#endif
