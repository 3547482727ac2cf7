/* Eigenvalues and right eigenvectors of a general matrix on the device, checked. */
#ifndef GPUBLAS_LAPACK_GENERAL_H
#define GPUBLAS_LAPACK_GENERAL_H

#include "lapack/qr.h"

#define GENERAL_STEPS (QR_STEPS | OPERATION(GEEV))

/* As LAPACK has them: each vector has length 1 and a real largest element. A real matrix's conjugate pair
 * shares two columns, and its value with the positive imaginary part comes first. */
struct general_spectrum {
    scalar *values; /* on the host */
    struct view vectors;
};

/* `a` is left as it is by both. */
struct general_spectrum diagonalize_general(struct job *job, struct view a, double norm);
/* In LAPACK's standard form. It comes from the vectors, so it fails the job if those are nearly dependent. */
struct view schur_form(struct job *job, struct view a, double norm, const struct general_spectrum *spectrum);

#endif
