/* The polar decomposition, by the QR-based dynamically weighted Halley iteration of Nakatsukasa, Bai and
 * Gygi. */
#ifndef GPUBLAS_LAPACK_POLAR_H
#define GPUBLAS_LAPACK_POLAR_H

#include "lapack/qr.h"

/* The unitary factor of a square matrix, unchecked. It is not unitary in directions whose singular values are
 * below rounding. */
struct view polar_factor(struct job *job, struct view a, double norm);

#endif
